// The calls that wait. Those of one session take their turns in order, and nobody else's waits.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "daemon/errands/errands.hpp"
#include "proto/json.hpp"

namespace reprise {

class Line {
 public:
  /// That of a frame, or of a spooled fact, from its arrival to its answer.
  class Place {
   public:
    enum class Origin : std::uint8_t { client, spool };

    Place(Line& line, Origin origin) : line_(line), origin_(origin), number_(++line.arrivals_) {}
    Place(const Place&) = delete;
    Place& operator=(const Place&) = delete;
    Place(Place&&) = delete;
    Place& operator=(Place&&) = delete;
    ~Place();

    /// Runs `calls`. False if one of them has to wait, and is to be tried again.
    bool attempt(const std::function<void()>& calls);

    /// Whether another attempt would get further.
    [[nodiscard]] bool may_go_on() const { return call_.may_go_on() && !is_behind_another(); }

   private:
    friend class Line;
    [[nodiscard]] bool is_behind_another() const;

    Line& line_;
    Origin origin_;
    std::uint64_t number_;
    CallInProgress call_;
    std::string session_;
    bool needs_all_facts_ = false;  ///< It is about no one session, so all that is spooled counts.
  };

  /// `wake` is called when a place begins to wait, or leaves others waiting.
  Line(Errands& errands, std::function<void()> wake) : errands_(errands), wake_(std::move(wake)) {}

  /// Begins a turn on the thread. Once one has lasted a few milliseconds, its further calls wait.
  void begin_turn();
  [[nodiscard]] bool turn_is_over() const;

  /// Runs one call of the current attempt, or throws NotYet.
  json::value run(std::string_view method, const json::value& params,
                  const std::function<json::value()>& handler);

 private:
  Errands& errands_;
  std::function<void()> wake_;
  std::uint64_t arrivals_ = 0;
  std::map<std::uint64_t, const Place*> waiting_;  ///< By number.
  Place* current_ = nullptr;
  Moment turn_began_;
  bool turn_has_calls_ = false;
};

}  // namespace reprise
