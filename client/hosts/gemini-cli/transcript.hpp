// Gemini CLI's transcript: a log of messages, and of edits to those that came before.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/hook/findings.hpp"
#include "client/hook/skill_reads.hpp"
#include "client/hosts/gemini-cli/host.hpp"
#include "proto/json.hpp"

namespace reprise::hosts::gemini_cli {

/// It opens the summary that a compaction leaves.
inline constexpr std::string_view snapshot_tag = "<state_snapshot>";

/// The skill in what `activate_skill` returned, if that is whole.
std::optional<ContextItem> activated_skill(std::string_view output);

/// Where the rows come from.
struct Transcript {
  const Files& files;
  fs::path file;
  fs::path directory;
  fs::path home;

  /// What the messages from `offset` on hold, after all edits to them.
  [[nodiscard]] std::vector<ContextItem> present_from(std::int64_t offset) const;
};

class TranscriptReader {
 public:
  /// `request` is the messages of the model request that is about to go out, if there is one.
  TranscriptReader(Transcript transcript, SkillReads& reads, const json::value& request,
                   std::function<Screening()> screening)
      : transcript_(std::move(transcript)),
        reads_(reads),
        request_(request),
        screening_(std::move(screening)) {}

  /// `start` is the row's offset in the file.
  void read(const json::value& row, std::int64_t start, Findings& findings);

  std::optional<std::string> imported_from;  ///< The transcript that a fork is a copy of.
  bool is_edited = false;                    ///< Text has left the context.

 private:
  void read_edit(const json::value& row, Findings& findings);
  void read_thread(const json::value& row, std::int64_t start, Findings& findings);
  void read_prompt(const json::value& row, std::int64_t start, Findings& findings);
  [[nodiscard]] std::optional<std::string> as_sent(const json::value& row,
                                                   std::int64_t start) const;

  Transcript transcript_;
  SkillReads& reads_;
  const json::value& request_;
  std::function<Screening()> screening_;
  /// How many messages had been found when the host began to write a history anew. The edit that
  /// removes the old one shows that the later ones are copies.
  std::optional<std::size_t> copies_from_;
  bool new_chat_ = false;  ///< The last row was the one that a new chat writes.
  /// When the rows began that write a whole history anew, until the edit that removes the old one.
  std::optional<Timestamp> rewritten_at_;
  bool rewritten_by_compaction_ = false;
};

}  // namespace reprise::hosts::gemini_cli
