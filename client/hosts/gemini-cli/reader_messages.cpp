#include "client/hosts/gemini-cli/reader_messages.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text/digest.hpp"
#include "base/text/lines.hpp"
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

/// What the user typed while the model worked.
std::optional<std::string_view> hint_in(std::string_view text) {
  if (!text.starts_with("User steering update:\n") && !text.starts_with("User hints:\n"))
    return std::nullopt;
  return enclosed(text, "<user_input>\n", "\n</user_input>");
}

/// A command that the user ran with `!`, and its output.
void read_own_command(std::string_view text, Events& out) {
  constexpr std::string_view middle = "\n```\n\nThis produced the following result:\n```\n";
  const std::string command(enclosed(text, "```sh\n", middle).value_or(""));
  out.push_back({event::UserDecision{.decision = event::Decision::shell_command, .text = command}});
  out.push_back({event::Attachment{
      .text = std::string(enclosed(text, middle, "\n```").value_or("")), .origin = command}});
}

/// What the host has made of a command, or of a prompt that names files with `@`.
void read_expansion(std::string typed, const std::string& expanded, Events& out) {
  if (!typed.starts_with('/')) {
    std::ranges::replace(typed, '@', ' ');
    out.push_back({event::Attachment{.text = expanded, .origin = std::move(typed)}});
    return;
  }
  // After a skill's own command, the prompt is just what followed its name.
  if (typed.ends_with(trim(expanded)) || expanded.starts_with("Use the skill ")) return;
  out.push_back({event::Instructions{.channel = Channel::command,
                                     .name = typed.substr(1, typed.find_first_of(" \n") - 1),
                                     .text = expanded}});
}

void read_prompt(const json::value& message, const std::string& recorded, Events& out) {
  // It is there if the host has expanded the prompt, or has put a hook's text in its place.
  const json::value& shown = member(message, "displayContent");
  const std::string typed(shown.is_null() ? without_additions(recorded)
                                          : trim(text_of_blocks(shown)));
  const bool is_expanded = typed.starts_with('/') || typed.find('@') != std::string::npos;
  if (typed.empty() || (!is_expanded && !trim(recorded).starts_with(typed))) return;
  out.push_back({event::UserMessage{.text = typed, .fingerprint = short_digest(recorded)},
                 optional_text(member(message, "id"))});
  if (is_expanded && !shown.is_null()) read_expansion(typed, recorded, out);
}

/// Takes the lines in which the host states a command's end out of its output.
event::ToolResult shell_result(event::ToolResult result) {
  std::string_view output = result.text;
  output = enclosed(output, "<untrusted_context>\n", "\n</untrusted_context>").value_or(output);
  if (output.starts_with("Command moved to background") ||
      output.starts_with("Command is running")) {
    if (const auto job = count_after(output.substr(0, output.find('\n')), "PID: "))
      result.job = std::to_string(*job);
  }
  // The output is followed by a line for any status but 0, or for a signal.
  output = output.substr(0, output.rfind("\nProcess Group PGID: "));
  output = output.substr(0, output.rfind("\nBackground PIDs: "));
  const std::size_t last = std::min(output.size(), output.rfind('\n'));
  const std::string_view ending = output.substr(last);
  if (ending.starts_with("\nExit Code: ")) result.exit = count_after(ending, ": ");
  if (result.exit > 0 || ending.starts_with("\nSignal: ")) result.end = event::CallEnd::failed;
  if (result.exit) output = output.substr(0, last);
  if (output.starts_with("Output: ")) output.remove_prefix(std::string_view("Output: ").size());
  result.text = std::string(output == "(empty)" ? "" : output);
  return result;
}

/// Lines such as "- [PID 12] EXITED: `make` (Exit Code: 2)".
void read_job_list(std::string_view list, Events& out) {
  while (!list.empty()) {
    const std::string_view line = take_line(list);
    const std::optional<std::int64_t> job = count_after(line, "[PID ");
    if (!job || !line.substr(std::min(line.size(), line.find(']'))).starts_with("] EXITED"))
      continue;
    const auto exit =
        count_after(line.substr(std::min(line.size(), line.rfind('`'))), "Exit Code: ");
    out.push_back({event::JobChanged{.job = std::to_string(*job),
                                     .state = exit ? RunState::ended : RunState::stopped,
                                     .exit = exit}});
  }
}

/// The skill in what `activate_skill` returned, if that is whole.
std::optional<event::Instructions> activated_skill(std::string_view output) {
  constexpr std::string_view lead = "<activated_skill name=\"";
  const auto text = enclosed(output, "<instructions>\n", "\n  </instructions>");
  const bool is_shortened = output.find("[Tool output collapsed") != std::string_view::npos;
  if (!output.starts_with(lead) || !text || is_shortened) return std::nullopt;
  event::Instructions skill{
      .name = std::string(output.substr(lead.size(), output.find('"', lead.size()) - lead.size())),
      .text = std::string(trim(*text))};
  const std::size_t folder = output.find("\n/", output.rfind("<available_resources>"));
  if (folder != std::string_view::npos) {
    output.remove_prefix(folder + 1);
    skill.path = fs::path(take_line(output)).parent_path();
  }
  return skill;
}

/// Takes out the files of instructions that the host has appended to a result, as a subfolder's.
void take_discovered_files(std::string& output, Events& out) {
  constexpr std::string_view start = "\n--- Newly Discovered Project Context ---";
  constexpr std::string_view end = "--- End Project Context ---";
  constexpr std::string_view lead = "\n--- Context from: ";
  const std::optional<std::string_view> all = enclosed(output, start, end);
  if (!all) return;
  std::string_view rest = *all;
  for (std::size_t at = 0; (at = rest.find(lead)) != std::string_view::npos;) {
    rest.remove_prefix(at + lead.size());
    const std::string_view heading = take_line(rest);
    const std::size_t size = rest.find(std::string("\n--- End of Context from: ").append(heading));
    out.push_back(
        {event::Instructions{.channel = Channel::instructions,
                             .path = std::string(heading.substr(0, heading.rfind(" ---"))),
                             .text = std::string(rest.substr(0, size))}});
    rest.remove_prefix(std::min(size, rest.size()));
  }
  output.erase(output.find(start), start.size() + all->size() + end.size());
}

/// `answers` has each under the number of its question.
void read_answers(const json::value& call, const json::value& answers, Events& out) {
  int number = 0;
  for (const json::value& asked : elements_of(member(call, "args", "questions"))) {
    if (auto answer = optional_text(member(answers, std::to_string(number++)))) {
      out.push_back({event::UserDecision{.text = std::move(*answer),
                                         .question = optional_text(member(asked, "question"))}});
    }
  }
}

/// The record has only the path of a plan that is approved.
void read_plan_verdict(const std::optional<std::string>& id, std::string_view output,
                       const Files& files, Events& out) {
  constexpr std::size_t largest_plan = std::size_t{1} << 20U;
  if (const auto path =
          enclosed(output, "approved implementation plan is stored at: ", "\nRead ")) {
    if (std::optional<std::string> plan = files.read(*path, largest_plan))
      out.push_back({event::PlanApproved{std::move(*plan)}, id});
  } else if (output.starts_with("Plan rejected.")) {
    const auto reason = enclosed(output, "User feedback: ", "\n\nThe plan is stored at: ");
    out.push_back({event::UserDecision{.decision = event::Decision::refusal,
                                       .text = std::string(reason.value_or("")),
                                       .call = id},
                   id});
  }
}

Subagent finished_subagent(const json::value& call, const json::value& response) {
  constexpr std::string_view lead = "\nResult:\n";
  const std::string_view output = text_of(member(response, "output"));
  const std::size_t at = output.find(lead);
  const std::string_view result = at < output.size() ? output.substr(at + lead.size()) : output;
  return {.id = std::string(text_of(member(call, "id"))),
          .state = member(response, "error").is_null() ? RunState::ended : RunState::stopped,
          .title = optional_text(member(call, "args", "agent_name")).value_or("subagent"),
          .conclusion =
              optional_text(member(parse_row(result), "response")).value_or(std::string(result))};
}

bool has_result(const json::value& part) {
  return !member(part, "functionResponse").is_null();
}

}  // namespace

std::string text_parts(const json::value& message) {
  std::string text(text_of(member(message, "content")));
  for (const json::value& part : elements_of(member(message, "content"))) {
    if (member(part, "thought") != true) text += text_of(member(part, "text"));
  }
  return text;
}

std::string_view after_opening(std::string_view text) {
  constexpr std::string_view end = "</session_context>";
  const std::size_t at = text.starts_with(opening_tag) ? text.find(end) : std::string_view::npos;
  return at == std::string_view::npos ? text : text.substr(at + end.size());
}

void read_user_text(const json::value& message, Events& out) {
  const std::string recorded = text_parts(message);
  if (const std::optional<std::string_view> hint = hint_in(recorded)) {
    out.push_back(
        {event::UserMessage{
             .text = std::string(*hint), .fingerprint = short_digest(recorded), .joins_turn = true},
         optional_text(member(message, "id"))});
  } else if (recorded.starts_with(own_command_lead)) {
    read_own_command(recorded, out);
  } else if (!is_synthetic(recorded) &&
             std::ranges::none_of(elements_of(member(message, "content")), has_result)) {
    read_prompt(message, recorded, out);
  }
}

std::string rewritten_words(const std::string& words, std::string_view sent) {
  // A command's arguments are somewhere in what it was expanded to.
  if (words.starts_with('/') && !sent.starts_with('/'))
    return words.substr(0, words.find_first_of(" \n"));
  return std::string(hint_in(sent).value_or(without_additions(sent)));
}

Events calls_in(const json::value& message) {
  Events calls;
  const auto add = [&calls](const json::value& call) {
    if (!call.is_object()) return;
    calls.push_back({event::ToolCall{.tool = std::string(text_of(member(call, "name"))),
                                     .arguments = member(call, "args")},
                     optional_text(member(call, "id"))});
  };
  std::ranges::for_each(elements_of(member(message, "toolCalls")), add);
  if (!calls.empty()) return calls;
  // A copy has them as the model's API does.
  for (const json::value& part : elements_of(member(message, "content")))
    add(member(part, "functionCall"));
  return calls;
}

void read_result(std::string_view tool, const std::optional<std::string>& id,
                 const json::value& response, Events& out) {
  const json::value& error = member(response, "error");
  event::ToolResult result{
      .text = std::string(text_of(member(response, "output"))),
      .end = error.is_null() ? event::CallEnd::succeeded : event::CallEnd::failed};
  if (result.text.empty()) result.text = text_of(error);
  if (text_of(error).starts_with("[Operation Cancelled]")) result.end = event::CallEnd::not_run;
  take_discovered_files(result.text, out);
  if (tool == "run_shell_command") result = shell_result(std::move(result));
  if (tool == "list_background_processes") read_job_list(result.text, out);
  if (auto skill = tool == "activate_skill" ? activated_skill(result.text) : std::nullopt) {
    out.push_back({std::move(*skill)});
    result.text.clear();
  }
  out.push_back({std::move(result), id});
}

void read_results(const json::value& message, Events& out) {
  for (const json::value& part : elements_of(member(message, "content"))) {
    const json::value& result = member(part, "functionResponse");
    if (!result.is_object()) continue;
    read_result(text_of(member(result, "name")), optional_text(member(result, "id")),
                member(result, "response"), out);
  }
}

void read_finished_call(const json::value& call, const Files& files, Events& out) {
  const auto parts = elements_of(member(call, "result"));
  const auto part = std::ranges::find_if(parts, has_result);
  if (part == parts.end()) return;
  const json::value& response = member(*part, "functionResponse", "response");
  const std::string_view output = text_of(member(response, "output"));
  const std::string_view tool = text_of(member(call, "name"));
  const std::optional<std::string> id = optional_text(member(call, "id"));
  if (text_of(member(response, "error")).ends_with("User denied execution.")) {
    out.push_back({event::UserDecision{.decision = event::Decision::refusal, .call = id}, id});
  } else if (tool == "ask_user") {
    read_answers(call, member(parse_row(output), "answers"), out);
  } else if (tool == "exit_plan_mode") {
    read_plan_verdict(id, output, files, out);
  } else if (tool == "invoke_agent") {
    out.push_back({event::SubagentChanged{finished_subagent(call, response)}});
  }
}

}  // namespace reprise::hosts::gemini_cli
