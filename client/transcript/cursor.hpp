// How far a record has been read, and the events that are on their way to the daemon.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <boost/describe.hpp>

#include "proto/events.hpp"

namespace reprise {

/// The daemon keeps it, and moves it in the same transaction as it applies the rows' events.
struct Cursor {
  std::optional<std::string> transcript;
  std::optional<std::int64_t> offset;  ///< Of the first row that has not been reported.
  std::optional<json::value> reader;   ///< As `Reader::save`.
  std::optional<json::value> notes;    ///< What the host's hooks remember.
  std::optional<std::string> turn;     ///< The last whose prompt was taken from its hook.
  /// The calls that may be meant to show a skill, and whose results have yet to come.
  std::optional<std::vector<std::string>> skill_reads;
};
BOOST_DESCRIBE_STRUCT(Cursor, (), (transcript, offset, reader, notes, turn, skill_reads))

/// Gathers events for one call, with their long texts cut.
class Batch {
 public:
  explicit Batch(Cursor& cursor) : cursor_(cursor) {}

  void add(Event event);

  /// Whether it is as much as the daemon should apply while others wait.
  [[nodiscard]] bool is_full() const;
  [[nodiscard]] const Events& events() const { return events_; }
  Events take();

 private:
  void shorten(Event& event);
  void shorten(const Event& event, event::ToolCall& call);
  void shorten(const Event& event, event::ToolResult& result);
  void shorten(std::string& text, std::size_t most);
  void shorten(std::optional<std::string>& text, std::size_t most);
  void shorten(json::value& arguments);

  Cursor& cursor_;
  Events events_;
  std::size_t bytes_ = 0;
};

}  // namespace reprise
