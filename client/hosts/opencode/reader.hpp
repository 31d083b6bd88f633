// Makes events of OpenCode's stored messages.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "client/transcript/reader.hpp"

namespace reprise::hosts::opencode {

struct Message {
  struct Part {
    std::string id;
    std::string data;  ///< JSON.
  };
  std::string id;
  json::value info;
  std::vector<Part> parts;
};

/// The events of a user's message, whose `parts` are given as JSON.
Events events_of_prompt(Timestamp time, const json::array& parts);

/// The events of a tool's part: the call, and then what came of it.
Events events_of_call(const std::string& id, const json::value& part);

/// Set if the user has refused this call: their reason, or else an empty string.
std::optional<std::string> refusal_of(const json::value& part);

/// Reads a session's messages in their order. To the sink, a prompt is one row, and each part of an
/// answer is two, so that a call and its result each have a place.
class MessageReader {
 public:
  explicit MessageReader(EventSink& sink) : sink_(sink) {}

  void read(const Message& message);

 private:
  /// After an error OpenCode may compact and go on, so only the next prompt shows that a turn
  /// ended.
  enum class Turn : std::uint8_t { over, running, failed };
  /// What the parts of an answer have shown.
  struct Answer {
    bool is_summary = false;
    std::string summary;
    bool has_call = false;
    bool is_refused = false;
  };

  void read_prompt(const Message& message);
  void read_part(const Message::Part& stored, Answer& answer);
  void end_step(const json::value& info, const Answer& answer);
  void end_compaction(const Message& message, std::string summary);
  void note_kind(const json::value& part);
  void add(Event event);
  void add_content(Event event);

  EventSink& sink_;
  Timestamp time_ = 0;
  Turn turn_ = Turn::over;
  std::string tail_start_;  ///< The first message that the compaction under way is to keep.
  using KnownMessage = std::pair<std::string, Events>;  ///< Its id, and what a context holds of it.
  std::vector<KnownMessage> messages_;
};

}  // namespace reprise::hosts::opencode
