// Claude Code's transcript, for recall.
#include "client/hook/skill_reads.hpp"
#include "client/hosts/claude-code/host.hpp"
#include "client/hosts/claude-code/thread.hpp"
#include "client/recall/record.hpp"

namespace reprise::hosts::claude_code {
namespace {

bool may_be_prompt(std::string_view line) {
  const auto has = [&](std::string_view part) { return line.find(part) != std::string_view::npos; };
  // Rows name their kind early on, and one that is long is nearly always a tool's.
  const std::string_view start = line.substr(0, 600);
  if (start.find("\"tool_use_id\"") != std::string_view::npos ||
      start.find("\"tool_result\"") != std::string_view::npos)
    return has("the user said:");
  return !line.starts_with(R"({"type":"api-)") && (has("\"user\"") || has("\"queued_command\""));
}

std::optional<Entry> entry_in(const json::value& row) {
  if (std::optional<UserWords> words = words_in(row)) return Entry{.text = std::move(words->text)};
  const json::value& attachment = member(row, "attachment");
  if (member(attachment, "type") == "file")
    return Entry{Speaker::tool_result,
                 std::string(text_of(member(attachment, "content", "file", "content")))};
  if (member(attachment, "commandMode") == "task-notification")
    return Entry{Speaker::tool_result, std::string(text_of(member(attachment, "prompt")))};
  const bool is_models = member(row, "type") == "assistant";
  if (!is_models && (member(row, "type") != "user" || member(row, "isCompactSummary") == true))
    return std::nullopt;

  const json::value& content = member(row, "message", "content");
  Entry entry{is_models ? Speaker::model : Speaker::tool_result, std::string(text_of(content))};
  for (const json::value& block : elements_of(content)) {
    if (!entry.text.empty()) entry.text += '\n';
    if (member(block, "type") == "tool_use") {
      entry.speaker = Speaker::tool_call;
      entry.text += text_of_call(text_of(member(block, "name")), member(block, "input"));
    }
    entry.text.append(text_of(member(block, "text")))
        .append(text_of_blocks(member(block, "content")));
  }
  return entry;
}

bool read(const SessionInfo& session, const Files& files, Listener& listener) {
  return read_record(files, transcript_of(session), {}, {may_be_prompt, entry_in}, listener);
}

}  // namespace

constexpr Archive archive{&profile, read};

}  // namespace reprise::hosts::claude_code
