#include "client/hosts/gemini-cli/thread.hpp"

#include <algorithm>
#include <array>

#include "base/text/digest.hpp"
#include "base/text/lines.hpp"
#include "client/hook/skill_reads.hpp"
#include "client/hook/tool_call.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::gemini_cli {
namespace {

/// The host writes these in the user's role.
bool is_synthetic(std::string_view text) {
  static constexpr std::array leads{"<session_context>",
                                    "<hook_context>",
                                    "[System: ",
                                    "System: Potential loop",
                                    "System: Please continue",
                                    "I ran the following shell command:",
                                    "[Background command ",
                                    "Background execution update:",
                                    "Here is the user's editor context",
                                    "Here is a summary of changes in the user's editor"};
  return text.find("</state_snapshot>") != std::string_view::npos ||
         std::ranges::any_of(leads, [&](const char* lead) { return text.starts_with(lead); });
}

/// Without the files and the hooks' text that the host has appended.
std::string_view without_additions(std::string_view text) {
  for (const char* lead : {"<hook_context>", "\n--- Content from referenced files ---"})
    text = text.substr(0, text.find(lead));
  return trim(text);
}

Command shell_outcome(Command command, const json::value& arguments, const json::value& response) {
  std::string_view output = text_of(member(response, "output"));
  output = enclosed(output, "<untrusted_context>\n", "\n</untrusted_context>").value_or(output);
  if (output.starts_with("Command moved to background") ||
      output.starts_with("Command is running") || member(arguments, "is_background") == true) {
    if (const auto job = count_after(output.substr(0, output.find('\n')), "PID: ")) {
      command.job = std::to_string(*job);
      return command;
    }
  }
  // The output is followed by a line for any status but 0, or for a signal.
  output = output.substr(0, output.rfind("\nProcess Group PGID: "));
  output = output.substr(0, output.rfind("\nBackground PIDs: "));
  const std::size_t last = std::min(output.size(), output.rfind('\n'));
  const std::string_view ending = output.substr(last);
  command.exit = ending.starts_with("\nExit Code: ") ? count_after(ending, ": ") : std::nullopt;
  command.failed =
      command.exit > 0 || ending.starts_with("\nSignal: ") || !member(response, "error").is_null();
  if (command.exit) output = output.substr(0, last);
  if (output.starts_with("Output: ")) output.remove_prefix(std::string_view("Output: ").size());
  if (output.empty()) output = text_of(member(response, "error"));
  if (command.failed == true && output != "(empty)") command.error = output_to_report(output);
  return command;
}

/// Lines such as "- [PID 12] EXITED: `make` (Exit Code: 2)".
void read_job_list(std::string_view list, Findings& findings) {
  while (!list.empty()) {
    const std::string_view line = take_line(list);
    const std::optional<std::int64_t> job = count_after(line, "[PID ");
    if (!job || !line.substr(std::min(line.size(), line.find(']'))).starts_with("] EXITED"))
      continue;
    const auto exit =
        count_after(line.substr(std::min(line.size(), line.rfind('`'))), "Exit Code: ");
    findings.add_command({.failed = exit ? std::optional(exit != 0) : std::nullopt,
                          .exit = exit,
                          .job = std::to_string(*job),
                          .state = exit ? RunState::ended : RunState::stopped});
  }
}

}  // namespace

std::string text_parts(const json::value& message) {
  std::string text;
  for (const json::value& part : elements_of(member(message, "content")))
    text += text_of(member(part, "text"));
  return text;
}

std::optional<UserWords> prompt_in(const json::value& row) {
  if (member(row, "type") != "user") return std::nullopt;
  const std::string recorded = text_parts(row);
  const auto is_result = [](const json::value& part) {
    return !member(part, "functionResponse").is_null();
  };
  if (is_synthetic(recorded) || std::ranges::any_of(elements_of(member(row, "content")), is_result))
    return std::nullopt;
  // It is there if the host has expanded the prompt, or has put a hook's text in its place.
  const json::value& shown = member(row, "displayContent");
  UserWords words{.text = std::string(shown.is_null() ? without_additions(recorded)
                                                      : trim(text_of_blocks(shown))),
                  .id = optional_text(member(row, "id")),
                  .at = time_of(row),
                  .fingerprint = short_digest(recorded)};
  const bool is_expanded = words.text.starts_with('/') || words.text.find('@') != std::string::npos;
  if (words.text.empty() || (!is_expanded && !trim(recorded).starts_with(words.text)))
    return std::nullopt;
  return words;
}

UserWords as_rewritten(UserWords recorded, std::string_view sent) {
  std::string& text = recorded.text;
  // A command's arguments are somewhere in what it was expanded to.
  text = text.starts_with('/') && !sent.starts_with('/') ? text.substr(0, text.find_first_of(" \n"))
                                                         : std::string(without_additions(sent));
  recorded.fidelity = Fidelity::rewritten;
  return recorded;
}

void read_call(std::string_view tool, const std::optional<std::string>& id,
               const json::value& arguments, const json::value& response, Findings& findings) {
  const std::string_view output = text_of(member(response, "output"));
  if (tool == "run_shell_command") {
    const Command command{.command = std::string(text_of(member(arguments, "command"))), .id = id};
    findings.add_command(response.is_object() ? shell_outcome(command, arguments, response)
                                              : command);
  } else if (tool == "list_background_processes") {
    read_job_list(output, findings);
  } else if (tool == "invoke_agent" && id) {
    constexpr std::string_view lead = "\nResult:\n";
    const std::size_t at = output.find(lead);
    const std::string_view result = at < output.size() ? output.substr(at + lead.size()) : output;
    const json::value fields = parse_row(result);
    findings.add_subagent(
        {.id = *id,
         .state = member(response, "error").is_null() ? RunState::ended : RunState::stopped,
         .title = optional_text(member(arguments, "agent_name")).value_or("subagent"),
         .conclusion = optional_text(member(fields, "response")).value_or(std::string(result))});
  }
}

}  // namespace reprise::hosts::gemini_cli
