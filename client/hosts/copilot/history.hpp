// Questions that take the whole of Copilot's transcript to answer. They are rare, and only the rows
// that matter to one are parsed.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "client/transcript/reader.hpp"

namespace reprise::hosts::copilot {

/// What Copilot quotes beside a summary. It also keeps all that comes after `start`.
struct Quoted {
  std::int64_t start = 0;  ///< Of the row at which the compaction began.
  Events words;            ///< The user's messages that it quotes whole.
  /// The one skill that it quotes: the newest that was loaded before the running turn.
  std::optional<event::Instructions> skill;
  /// The one that it quotes instead once the session is resumed: the newest of all.
  std::optional<event::Instructions> skill_after_resume;
};

/// Follows one agent's rows, each of them once.
class QuoteFinder {
 public:
  /// For the last compaction before byte `end`, unless it has failed. Empty if there is none.
  Quoted quoted_before(const RecordFile& record, std::int64_t end);

 private:
  struct Prompt {
    std::int64_t length = 0;
    std::optional<std::string> fingerprint;  ///< If what Copilot quotes is what the model got.
  };

  void read(const json::value& row, std::int64_t start);
  [[nodiscard]] Events quoted_words() const;

  std::int64_t offset_ = 0;
  std::vector<Prompt> prompts_;
  std::optional<event::Instructions> newest_skill_;
  std::optional<event::Instructions> skill_before_turn_;
  Quoted applied_;
  std::optional<Quoted> attempt_;
};

/// Without its text, from the `data` of a row that says that it was invoked.
event::Instructions skill_in(const json::value& data);

/// The text of a skill that is loaded again, for which Copilot writes only an id.
std::optional<std::string> earlier_text(const RecordFile& record, const json::value& reference);

/// A fork's transcript begins with a copy of its source's, and only then says so.
struct Origin {
  event::Forked forked;
  std::int64_t copy_end = 0;
};

std::optional<Origin> origin_of(const RecordFile& record);

/// Whether the end of the transcript has a compaction that has begun and not ended.
bool is_compacting(const RecordFile& record);

}  // namespace reprise::hosts::copilot
