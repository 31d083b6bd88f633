#include "client/hosts/codex/transcript.hpp"

#include "client/hook/skill_reads.hpp"
#include "client/hook/transcript.hpp"
#include "proto/error.hpp"

namespace reprise::hosts::codex {
namespace {

/// Two kinds of row report each request. The running total is what they share, and so is the key.
void add_usage(const json::value& request, const json::value& running_total,
               std::optional<Timestamp> time, Findings& findings) {
  // After a compaction, one row has no input and only a guess at the new size.
  if (count_of(member(request, "input_tokens")) == 0) return;
  findings.add_usage({.input_tokens = count_of(member(request, "input_tokens")),
                      .output_tokens = count_of(member(request, "output_tokens")),
                      .cached_tokens = count_of(member(request, "cached_input_tokens")),
                      .key = serialize_json(member(running_total, "total_tokens"))},
                     time);
}

/// A load from before the session was followed, by `$name` or by a command.
void read_earlier_load(const json::value& item, const fs::path& directory, const fs::path& home,
                       Findings& findings) {
  for (const json::value& block : elements_of(member(item, "content"))) {
    const std::string_view text = text_of(member(block, "text"));
    const std::size_t path = text.find("<path>") + 6;
    if (member(item, "role") != "user" || !text.starts_with("<skill>\n<name>")) continue;
    findings.add_load({.path = std::string(text.substr(path, text.find("</path>") - path))});
  }
  const std::string_view call = text_of(member(item, "arguments"));
  if (member(item, "name") != "exec_command" || call.find("SKILL.md") == std::string_view::npos)
    return;
  try {
    static constexpr Tool shell{"exec_command", ToolRole::shell, "cmd"};
    const json::value arguments = parse_json(call);
    for (const fs::path& file : skill_files_read({&shell, arguments, directory}, home)) {
      if (file.parent_path().parent_path().filename() == "skills")
        findings.add_load({.path = file});
    }
  } catch (const RpcError&) {
    return;  // The model wrote something that is not JSON, so nothing ran.
  }
}

}  // namespace

void TranscriptReader::read(const json::value& row, std::int64_t start, Findings& findings) {
  const std::string_view type = text_of(member(row, "type"));
  const json::value& payload = member(row, "payload");
  if (type == "session_meta") forked_from = optional_text(member(payload, "forked_from_id"));
  if (type == "token_usage_record")
    add_usage(member(payload, "usage"), member(payload, "thread_token_usage"), time_of(row),
              findings);
  if (member(payload, "type") == "token_count") {
    const json::value& info = member(payload, "info");
    add_usage(member(info, "last_token_usage"), member(info, "total_token_usage"), time_of(row),
              findings);
    if (const std::int64_t window = count_of(member(info, "model_context_window")))
      context_window = window;
  }
  if (const json::value& item = member(payload, "item");
      member(item, "type") == "CommandExecution" && member(item, "exit_code").is_number()) {
    const auto words = elements_of(member(item, "command"));
    if (!words.empty())
      findings.commands.push_back({std::string(text_of(words.back())),
                                   member(item, "exit_code") != 0,
                                   optional_text(member(item, "id"))});
  }
  if (type == "compacted") {
    findings.add_boundary(std::to_string(start), start);
    if (findings.boundary) findings.boundary->summary = optional_text(member(payload, "message"));
  }
  if (type != "response_item") return;
  if (is_first_reading) read_earlier_load(payload, directory, home, findings);
  if (member(payload, "role") != "developer") return;
  for (const json::value& block : elements_of(member(payload, "content")))
    findings.add_injected(text_of(member(block, "text")));
}

}  // namespace reprise::hosts::codex
