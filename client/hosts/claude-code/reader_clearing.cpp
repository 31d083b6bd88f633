#include "client/hosts/claude-code/reader_clearing.hpp"

#include <set>
#include <string>

#include "base/text/lists.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::claude_code {
namespace {

std::set<std::string> calls_named_in(const json::value& row) {
  std::set<std::string> ids;
  for (const json::value& id : elements_of(member(row, "microcompactMetadata", "compactedToolIds")))
    ids.emplace(text_of(id));
  if (const json::value& note = member(row, "attachment");
      member(note, "type") == "tool_results_cut") {
    for (const json::value& id : elements_of(member(note, "callIds"))) ids.emplace(text_of(id));
  }
  for (const json::value& each : elements_of(member(row, "replacements")))
    ids.emplace(text_of(member(each, "toolUseId")));
  return ids;
}

}  // namespace

std::int64_t cleared_by_api(const json::value& row) {
  std::int64_t count = 0;
  for (const json::value& edit :
       elements_of(member(row, "message", "context_management", "applied_edits")))
    count += count_of(member(edit, "cleared_tool_uses"));
  return count;
}

bool names_cleared_results(const json::value& row) {
  return !calls_named_in(row).empty();
}

void clear_results(const json::value& row, Events& context) {
  // The API clears the oldest results, but not those of the tools that the host exempts.
  constexpr std::string_view clearable =
      "Bash Read Grep Glob Edit Write NotebookEdit WebFetch WebSearch";
  std::set<std::string> ids = calls_named_in(row);
  std::int64_t oldest = cleared_by_api(row);
  if (ids.empty() && oldest == 0) return;
  for (Event& each : context) {
    const std::string id = each.id.value_or("");
    const auto* call = each.as<event::ToolCall>();
    if (call != nullptr && is_one_of(call->tool, clearable) && oldest-- > 0) ids.insert(id);
    if (each.as<event::ToolResult>() != nullptr && ids.contains(id))
      each.what = event::ToolResult{.unseen = true};
  }
}

}  // namespace reprise::hosts::claude_code
