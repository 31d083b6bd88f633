// The calls that wait. Those of one session take their turns in order, and nobody else's waits.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "daemon/background/jobs.hpp"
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
    [[nodiscard]] bool waits_for(const Place& earlier) const;
    [[nodiscard]] bool is_behind_another() const;
    /// Passes its due time on to those that it waits for.
    void hurry_others() const;

    Line& line_;
    Origin origin_;
    std::uint64_t number_;
    CallInProgress call_;
    std::string method_;  ///< These three are of the call that it has come to.
    std::string session_;
    std::string source_;  ///< The session that a fork is a copy of.
  };

  /// `wake` is called when a place begins to wait, or leaves others waiting.
  Line(BackgroundJobs& jobs, std::function<void()> wake) : jobs_(jobs), wake_(std::move(wake)) {}

  /// Begins a turn on the thread. Once one has lasted a few milliseconds, its further calls wait.
  void begin_turn();
  [[nodiscard]] bool turn_is_over() const;

  /// Runs one call of the current attempt, or throws NotYet.
  json::value run(std::string_view method, const json::value& params,
                  const std::function<json::value()>& handler);

 private:
  BackgroundJobs& jobs_;
  std::function<void()> wake_;
  std::uint64_t arrivals_ = 0;
  std::map<std::uint64_t, Place*> waiting_;  ///< By number.
  Place* current_ = nullptr;
  Moment turn_began_;
  bool turn_has_calls_ = false;
};

}  // namespace reprise
