#include "client/hosts/claude-code/transcript.hpp"

#include <algorithm>

#include "client/hook/transcript.hpp"
#include "proto/text/lines.hpp"
#include "proto/text/utf8.hpp"

namespace reprise::hosts::claude_code {
namespace {

constexpr std::size_t load_rows_kept = 16;
constexpr Timestamp longest_compaction = Timestamp{10} * 60 * 1000;

/// The folder that a skill's text begins by naming.
std::optional<std::string> base_directory(std::string_view text) {
  constexpr std::string_view lead = "Base directory for this skill: ";
  if (!text.starts_with(lead)) return std::nullopt;
  return std::string(take_line(text).substr(lead.size()));
}

/// The words just before the note that ends a skill which was cut.
std::string last_words(std::string_view text) {
  constexpr std::size_t enough = 120;
  text = trim(text.substr(0, text.rfind('[')));
  text.remove_prefix(text.size() - std::min(text.size(), enough));
  while (!text.empty() && !first_code_point(text).valid) text.remove_prefix(1);
  return std::string(text);
}

void read_usage(const json::value& row, const Bookmark& mark, Findings& findings) {
  const json::value& usage = member(row, "message", "usage");
  const std::optional<Timestamp> time = time_of(row);
  if (time && time < mark.forked_at) return;
  const bool late = mark.compacted_at && time < mark.compacted_at &&
                    time > *mark.compacted_at - longest_compaction;
  const std::int64_t cached = count_of(member(usage, "cache_read_input_tokens"));
  findings.add_usage({.input_tokens = count_of(member(usage, "input_tokens")) + cached +
                                      count_of(member(usage, "cache_creation_input_tokens")),
                      .output_tokens = count_of(member(usage, "output_tokens")),
                      .cached_tokens = cached,
                      .before_compaction = late,
                      .key = optional_text(member(row, "message", "id"))},
                     time);
}

void read_boundary(const json::value& row, std::int64_t start, const Bookmark& mark,
                   Findings& findings) {
  findings.add_boundary(std::string(text_of(member(row, "uuid"))), start);
  if (!mark.load_rows || !findings.boundary) return;
  const auto kept = elements_of(member(row, "compactMetadata", "preservedMessages", "uuids"));
  for (const LoadRow& load : *mark.load_rows) {
    if (std::ranges::find(kept, load.row, text_of) != kept.end())
      findings.boundary->restored.push_back({.path = load.folder});
  }
}

void read_attachment(const json::value& attachment, Findings& findings) {
  const std::string_view type = text_of(member(attachment, "type"));
  if (type == "hook_additional_context") {
    for (const json::value& text : elements_of(member(attachment, "content")))
      findings.add_injected(text_of(text));
  }
  if (type != "invoked_skills" || !findings.boundary) return;
  std::vector<ContextItem>& restored = findings.boundary->restored;
  for (const json::value& skill : elements_of(member(attachment, "skills"))) {
    const std::string_view text = text_of(member(skill, "content"));
    ContextItem item{.name = optional_text(member(skill, "name")),
                     .path = base_directory(text),
                     .kind = Kind::skill,
                     .host_restores = true};
    if (text.ends_with("full text]")) {
      item.cut_at = utf16_length(text);
      item.cut_after = last_words(text);
    }
    restored.push_back(item);
    findings.add_load(item);
  }
}

}  // namespace

void read_transcript_row(const json::value& row, std::int64_t start, Bookmark& mark,
                         Findings& findings) {
  const std::string_view type = text_of(member(row, "type"));
  if (type == "assistant") read_usage(row, mark, findings);
  if (type == "attachment") read_attachment(member(row, "attachment"), findings);
  if (member(row, "subtype") == "compact_boundary") read_boundary(row, start, mark, findings);
  if (type != "user" || member(row, "isMeta") != true) return;
  for (const json::value& block : elements_of(member(row, "message", "content"))) {
    const std::optional<std::string> folder = base_directory(text_of(member(block, "text")));
    if (!folder) continue;
    findings.add_load({.path = folder});
    std::vector<LoadRow>& rows = mark.load_rows ? *mark.load_rows : mark.load_rows.emplace();
    if (rows.size() == load_rows_kept) rows.erase(rows.begin());
    rows.push_back({*folder, std::string(text_of(member(row, "uuid")))});
  }
}

}  // namespace reprise::hosts::claude_code
