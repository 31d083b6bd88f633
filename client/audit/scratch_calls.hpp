// Calls to a daemon that stores nothing, about one session whose record is being read.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "client/transcript/cursor.hpp"
#include "proto/event_methods.hpp"

namespace reprise {

class ScratchCalls {
 public:
  enum class Answer : std::uint8_t { dropped, kept };

  explicit ScratchCalls(std::string host) : host_(std::move(host)) {}

  /// Unless it is set beforehand, the first that an event names.
  std::string directory;

  void add(Event event);
  /// Sends the events that have been added.
  void send(Take take, Answer answer = Answer::dropped);
  void ask(std::string_view method);

  /// Runs the daemon, and returns the answers that are kept, in order. Throws if it refuses a call.
  [[nodiscard]] std::vector<json::value> answers() const;

 private:
  [[nodiscard]] SessionRef session() const;
  void write(std::string_view method, json::value params, Answer answer);

  std::string host_;
  Cursor cursor_;
  Batch batch_{cursor_};
  std::string calls_;
  std::size_t wanted_size_ = 0;  ///< Of the calls, up to the last whose answer is kept.
};

}  // namespace reprise
