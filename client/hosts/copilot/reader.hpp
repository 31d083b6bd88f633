// Turns one agent's rows of Copilot's transcript into events.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "client/hosts/copilot/history.hpp"
#include "client/hosts/copilot/reader_tools.hpp"
#include "client/transcript/reader.hpp"

namespace reprise::hosts::copilot {

/// A row that has been read. A rewind cuts the file off, and is known by the rows that are gone.
struct RowPlace {
  std::int64_t start = 0;
  std::string id;
};
BOOST_DESCRIBE_STRUCT(RowPlace, (), (start, id))

struct ReaderState {
  StartedCalls started;
  std::optional<RowPlace> last_row;
  std::optional<RowPlace> last_mark;
  std::optional<std::vector<RowPlace>> marks;  ///< The one before each of the latest prompts.
  std::optional<bool> is_answer;               ///< The model's latest response calls no tool.
  std::optional<std::string> attempt;          ///< The id of the compaction that is under way.
  std::optional<std::int64_t> failures;  ///< Of the latest compactions, in a row, since a resume.
  std::optional<Timestamp> last_hook;    ///< When the latest hook began, by Copilot's word.
  std::optional<std::int64_t> copy_end;  ///< As in Origin.
};
BOOST_DESCRIBE_STRUCT(ReaderState, (),
                      (started, last_row, last_mark, marks, is_answer, attempt, failures, last_hook,
                       copy_end))

/// A compaction's events have the id of the row at which it began.
class TranscriptReader final : public ReaderWith<ReaderState> {
 public:
  using ReaderWith::ReaderWith;

  void read(const json::value& row, std::int64_t start, Events& out) override;
  bool skim(std::string_view line, std::int64_t start, Events& out) override;

  enum class Context : std::uint8_t { living, rebuilt };
  /// What the context has at byte `end`, if a compaction that is under way there succeeds.
  Events kept_at(std::int64_t end, Context context);

  struct Remainder {
    event::Rewound rewound;
    std::int64_t offset = 0;  ///< Where to read on.
  };
  /// If the user has rewound, goes back to the last mark that is still in the file.
  std::optional<Remainder> follow_rewind();

 private:
  void read_own(const json::value& row, std::int64_t start, Events& out);
  void read_turn(const json::value& row, Events& out);
  void read_session(const json::value& row, std::int64_t start, Events& out);
  void end_compaction(const json::value& row, std::int64_t start, Events& out);
  void follow_marks(std::string_view type, Events& out);
  /// Where the row ends. Nothing if it is gone.
  [[nodiscard]] std::optional<std::int64_t> end_of(const RowPlace& row) const;

  QuoteFinder quotes_;
};

}  // namespace reprise::hosts::copilot
