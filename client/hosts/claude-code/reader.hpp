// Claude Code's transcript.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/describe.hpp>

#include "client/hosts/claude-code/recent_files.hpp"
#include "client/transcript/reader.hpp"

namespace reprise::hosts::claude_code {

/// A call of the Skill tool or a typed command. A later row has its text, and names it by `id`.
struct Launch {
  std::string id;
  std::string name;
};
BOOST_DESCRIBE_STRUCT(Launch, (), (id, name))

struct ReaderState {
  std::optional<std::string> last_row;  ///< These two are ids of rows.
  std::optional<std::string> last_prompt;
  std::optional<std::string> turn;          ///< The latest `promptId`.
  std::optional<std::string> answer;        ///< The id of the model's last message.
  std::optional<std::int64_t> answer_from;  ///< Its offset. A compaction keeps all from there on.
  std::optional<std::int64_t>
      context_from;  ///< Where the rows of the last compaction's tail begin.
  std::optional<std::vector<Launch>> launches;
  std::optional<RecentFiles> recent;
  std::optional<std::vector<std::int64_t>>
      queued;                          ///< The offsets of the rows of waiting messages.
  std::optional<bool> records_queued;  ///< It writes a row of its own for one that joins a turn.
  /// When the session was forked, which only a hook tells. Rows from before then are copies.
  std::optional<Timestamp> forked_at;
  /// When the host began a summary, which only a hook tells. It may work on, and use that later.
  std::optional<Timestamp> summary_began;
  std::optional<std::int64_t> tail_from;  ///< `answer_from` as it was then, if it has worked on.
  std::optional<std::int64_t> cleared;    ///< As `cleared_by_api`, for the last answer.
};
BOOST_DESCRIBE_STRUCT(ReaderState, (),
                      (last_row, last_prompt, turn, answer, answer_from, context_from, launches,
                       recent, queued, records_queued, forked_at, summary_began, tail_from,
                       cleared))

class TranscriptReader final : public ReaderWith<ReaderState> {
 public:
  using ReaderWith::ReaderWith;

  void read(const json::value& row, std::int64_t start, Events& out) override;
  bool skim(std::string_view line, std::int64_t start, Events& out) override;

  /// What a compaction keeps if it comes after the rows so far, which end at `end`.
  [[nodiscard]] Events foresee_kept(std::int64_t end) const;

  /// Of a fork: the session that its rows were copied from, and the last of them.
  std::optional<event::Forked> origin;

 private:
  void follow_chain(const json::value& row, Events& out);
  void follow_answer(const json::value& row, std::int64_t start);
  void follow_queue(const json::value& row, std::int64_t start, Events& out);
  void read_content(const json::value& row, Events& out);
  void read_loads(const json::value& row, Events& out);
  void read_attachment(const json::value& row, Events& out);
  void read_boundary(const json::value& row, std::int64_t start, Events& out);
  void follow_clearing(const json::value& row, std::int64_t start, Events& out);
  void note_call(const json::value& block);
  void note_launch(std::string_view id, std::string_view name);
  std::optional<std::string> take_launch(const json::value& row);

  [[nodiscard]] bool is_copy(const json::value& row) const;
  [[nodiscard]] event::Instructions load_of(std::string_view name, std::string_view text,
                                            const json::value& row) const;

  struct Spared {
    Events content;
    std::int64_t from = 0;
  };
  /// The rows that the compaction whose row is at `start` has kept.
  [[nodiscard]] Spared spared_by(const json::value& boundary, std::int64_t start) const;
  /// What the rows in `range` have left in the context.
  [[nodiscard]] Events read_again(ByteRange range) const;
};

/// The size of the context by the last request from `offset` on, if there is one.
std::optional<std::int64_t> context_tokens_in(const Files& files, const fs::path& transcript,
                                              std::int64_t offset);

/// Whether the summary that was asked for at `since` is of only a part of the conversation. Nothing
/// until the host has recorded its request.
std::optional<bool> is_partial_summary(const Files& files, fs::path transcript, Timestamp since);

}  // namespace reprise::hosts::claude_code
