// Gemini CLI's transcript: a log of messages, and of edits to those that came before.
//
// An answer of the model is written again, under its id, whenever one of its calls moves on. To
// replace its history, the host writes the new one's messages, and then an edit that removes the
// old ones. It does so for a compaction, for a return to a saved chat, for some resumes, and to cut
// old results short once a compaction has failed. When it masks or collapses a result, or compacts
// for a subagent, it edits the messages in place.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <boost/describe.hpp>

#include "client/transcript/reader.hpp"

namespace reprise::hosts::gemini_cli {

/// What the rows are that come next.
enum class Phase : std::uint8_t {
  opening,       ///< The file has had no message in the user's role yet.
  live,          ///< What happens in the session.
  imported,      ///< The messages of the session that this one is a fork of.
  new_chat,      ///< The host has begun a chat, after a compaction or a resume.
  copies,        ///< The history that the new chat starts with.
  saved_chat,    ///< The host has written its opening again, to replace the history.
  saved_copies,  ///< That history, if it begins with a summary.
  same_copies,   ///< That history, if it is the old one with shorter results.
};
BOOST_DESCRIBE_ENUM(Phase, opening, live, imported, new_chat, copies, saved_chat, saved_copies,
                    same_copies)

struct Call {
  std::string id;
  std::string tool;
  std::optional<std::string> agent;  ///< The kind of subagent that it runs.
  bool is_finished = false;
};
BOOST_DESCRIBE_STRUCT(Call, (), (id, tool, agent, is_finished))

struct ReaderState {
  Phase phase = Phase::opening;
  std::optional<bool> is_subagent;
  std::optional<std::string> answer;  ///< The id of the model's latest message.
  std::vector<Call> calls;            ///< Of that message.
  std::int64_t copies_from = 0;
  std::int64_t context_from = 0;  ///< No earlier row is in the context.
  std::optional<bool> is_edited;  ///< Text may have left the context without a compaction.
};
BOOST_DESCRIBE_STRUCT(ReaderState, (),
                      (phase, is_subagent, answer, calls, copies_from, context_from, is_edited))

class TranscriptReader final : public ReaderWith<ReaderState> {
 public:
  using ReaderWith::ReaderWith;

  void read(const json::value& row, std::int64_t start, Events& out) override;
  bool skim(std::string_view line, std::int64_t start, Events& out) override;

  /// What the context holds at byte `end`, if it has been edited since this was last asked. That
  /// takes a second reading, so it is not done for each edit.
  std::optional<event::ContextTrimmed> take_trimming(std::int64_t end);

  /// Whether no message of the user's or the model's follows the row at `start`.
  [[nodiscard]] bool is_last_message(std::int64_t start) const;

  fs::path directory;              ///< Where the host was started, if that is known.
  bool reads_own_commands = true;  ///< Those that the user ran with `!`.

  /// The text of a row in the user's role, which a hook of the user's can change in a request.
  struct UserText {
    std::string text;
    std::int64_t start = 0;
  };
  UserText user_text;  ///< Of the row that was read last. Empty for any other kind.

 private:
  /// These two say whether the row is to be read.
  bool follow_rewrite(const json::value& row, std::int64_t start, Events& out);
  bool follow_new_chat(const json::value& row, std::int64_t start, Events& out);
  void end_copies(std::int64_t end, Events& out);

  void read_edit(const json::value& row, Events& out);
  void read_user_row(const json::value& row, std::int64_t start, Events& out);
  void read_answer(const json::value& row, std::int64_t start, Events& out);
  void read_calls(const json::value& row, Events& out);
  void read_notice(std::string_view text, Events& out);

  /// The first row after the one at `start` that is `wanted`. Null if none comes soon.
  [[nodiscard]] json::value next_row(std::int64_t start, bool (*wanted)(const json::value&)) const;
};

}  // namespace reprise::hosts::gemini_cli
