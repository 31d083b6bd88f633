// Claude Code's transcript.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/os/environment.hpp"
#include "client/hook/findings.hpp"
#include "client/hook/skill_reads.hpp"
#include "client/hosts/claude-code/recent_files.hpp"
#include "proto/json.hpp"

namespace reprise::hosts::claude_code {

/// A call of the Skill tool or a typed command. A later row has its text, and names it by `id`.
struct Launch {
  std::string id;
  std::string name;
};
BOOST_DESCRIBE_STRUCT(Launch, (), (id, name))

struct Bookmark {
  /// When the session was forked. Rows from before then are copies.
  std::optional<Timestamp> forked_at;
  /// When it was last compacted. A row from just before then may reach the disk after.
  std::optional<Timestamp> compacted_at;
  std::optional<Timestamp> asked_at;  ///< When the user asked for the compaction under way.
  /// That one spares a part of the conversation, which only its row in the transcript tells.
  std::optional<bool> is_partial;

  std::optional<std::string> last_row;  ///< Its id.
  std::optional<Timestamp> last_row_at;
  std::optional<std::int64_t> prompt_from;  ///< The offset of the last prompt.
  std::optional<std::string> answer;        ///< The id of the model's last message.
  std::optional<std::int64_t> answer_from;  ///< Its offset. A compaction keeps all from there on.
  std::optional<std::int64_t> kept_from;    ///< The same for the last compaction.
  std::optional<std::vector<Launch>> launches;
  std::optional<RecentFiles> recent;

  /// The id of a tool call or a prompt that a hook has seen, and the transcript does not have yet.
  std::optional<std::string> awaited;
  /// The same for skills, by name.
  std::optional<std::vector<std::string>> awaited_skills;
};
BOOST_DESCRIBE_STRUCT(Bookmark, (),
                      (forked_at, compacted_at, asked_at, is_partial, last_row, last_row_at,
                       prompt_from, answer, answer_from, kept_from, launches, recent, awaited,
                       awaited_skills))

class TranscriptReader {
 public:
  TranscriptReader(const Files& files, fs::path file, Bookmark& mark, SkillReads& reads,
                   const Environment& variables)
      : files_(files), file_(std::move(file)), mark_(mark), reads_(reads), variables_(variables) {}

  /// `start` is the row's offset in the file.
  void read(const json::value& row, std::int64_t start, Findings& findings);

  /// Reads the rows in `range` once more, or only those of them with one of the `ids`.
  [[nodiscard]] Findings read_again(ByteRange range, const json::value* ids = nullptr) const;

  /// The session that a fork's rows were copied from, and the time of the last of them.
  std::optional<std::string> source;
  std::optional<Timestamp> copied_until;

 private:
  void read_content(const json::value& row, Findings& findings);
  void read_boundary(const json::value& row, std::int64_t start, Findings& findings);
  void read_loads(const json::value& row, Findings& findings);
  void read_attachment(const json::value& row, Findings& findings);
  void follow_chain(const json::value& row, std::int64_t start, Findings& findings);
  void go_on_from(std::string_view parent, std::int64_t start, Findings& findings);
  [[nodiscard]] std::optional<Timestamp> time_of_row(std::string_view id, ByteRange range) const;
  [[nodiscard]] ContextItem load_of(std::string_view name, std::string_view text,
                                    const json::value& row) const;

  const Files& files_;
  fs::path file_;
  Bookmark& mark_;
  SkillReads& reads_;
  const Environment& variables_;
};

/// The size of the context by the last request from `offset` on, if there is one.
std::optional<std::int64_t> context_tokens_in(const Files& files, const fs::path& transcript,
                                              std::int64_t offset);

/// Whether the summary that was asked for at `since` is of only a part of the conversation. Nothing
/// until the host has recorded its request.
std::optional<bool> is_partial_summary(const Files& files, fs::path transcript, Timestamp since);

}  // namespace reprise::hosts::claude_code
