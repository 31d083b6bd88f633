// The events of the parts that a request shows too: prompts and tool calls.
#include <algorithm>
#include <charconv>
#include <iterator>
#include <span>

#include <fmt/ranges.h>

#include "base/text/lines.hpp"
#include "client/hosts/opencode/reader.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::opencode {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::string_view base_directory = "\nBase directory for this skill: ";

/// What stands between the first `start` and the next `end`.
std::string_view between(std::string_view text, std::string_view start, std::string_view end) {
  const std::size_t at = text.find(start);
  if (at == npos) return {};
  text.remove_prefix(at + start.size());
  return text.substr(0, text.find(end));
}

std::string_view without_last_breaks(std::string_view text) {
  return text.substr(0, text.find_last_not_of('\n') + 1);
}

/// `text` is a result of the tool `task`, or the news that one in the background has ended.
void read_subagent(std::string_view text, std::optional<std::string> title, Events& out) {
  if (!text.starts_with("<task id=\"")) return;
  Subagent subagent{.id = std::string(between(text, "\"", "\"")),
                    .state = RunState::running,
                    .title = std::move(title)};
  if (const std::string_view state = between(text, " state=\"", "\""); state != "running") {
    subagent.state = state == "completed" ? RunState::ended : RunState::stopped;
    auto conclusion = enclosed(text, "<task_result>\n", "\n</task_");
    if (!conclusion) conclusion = enclosed(text, "<task_error>\n", "\n</task_");
    if (conclusion) subagent.conclusion = *conclusion;
  }
  out.push_back({event::SubagentChanged{std::move(subagent)}});
}

/// Those of the `typed` words that have reached `text`. Another plugin may have removed some.
std::string words_that_reached(std::string_view typed, std::string_view text) {
  if (text.find(typed) != npos) return std::string(typed);
  std::vector<std::string_view> words;
  while (!typed.empty()) {
    const std::string_view word = typed.substr(0, typed.find_first_of(" \t\r\n"));
    typed = trim(typed.substr(word.size()));
    std::string bare(word);
    std::erase_if(bare, [](char each) { return each == '"' || each == '\''; });
    if (text.find(bare) != npos) words.push_back(word);
  }
  return fmt::format("{}", fmt::join(words, " "));
}

/// Adds the skill or command that a part of a prompt has the text of. Returns what was typed.
std::string read_typed_part(const json::value& part, Events& added) {
  const json::value& tag = member(part, "metadata", "reprise");
  std::string text(text_of(member(part, "text")));
  event::Instructions loaded{Channel::command, optional_text(member(tag, "command"))};
  // OpenCode appends two lines to a skill that is invoked as a slash command.
  const std::size_t start = text.find(base_directory);
  const std::size_t note = text.find("\nRelative paths in this skill ", start);
  if (const fs::path folder = between(text, base_directory, "\n");
      note != npos && folder.is_absolute()) {
    loaded = {Channel::skill, loaded.name.value_or(folder.filename()), folder};
    const std::size_t end = without_last_breaks(std::string_view(text).substr(0, start)).size();
    text.erase(end, text.find('\n', note + 1) - end);
  }
  if (!loaded.name) return text;
  const std::string typed =
      fmt::format("/{} {}", *loaded.name, words_that_reached(text_of(member(tag, "typed")), text));
  loaded.text = std::move(text);
  added.push_back({std::move(loaded)});
  return std::string(trim(typed));
}

/// The path of the first file among `parts`.
std::optional<std::string> first_file(std::span<const json::value> parts) {
  const auto file = std::ranges::find_if(
      parts, [](const json::value& part) { return member(part, "type") == "file"; });
  if (file == parts.end() || !text_of(member(*file, "url")).starts_with("file://"))
    return std::nullopt;
  std::string path(between(text_of(member(*file, "url")), "file://", "?"));
  for (std::size_t at = path.find('%'); at != npos; at = path.find('%', at + 1)) {
    const std::string_view digits = std::string_view(path).substr(at + 1, 2);
    unsigned char byte = 0;
    constexpr int hexadecimal = 16;
    if (std::from_chars(digits.begin(), digits.end(), byte, hexadecimal).ec == std::errc())
      path.replace(at, 3, 1, static_cast<char>(byte));
  }
  return path;
}

/// What a tool that loads skills has returned.
std::optional<Event> skill_in(std::string_view tool, const json::value& state) {
  const json::value& metadata = member(state, "metadata");
  const auto name = optional_text(member(metadata, "name"));
  if ((tool != "skill" && tool != "use_skill") || !name) return std::nullopt;
  // OpenCode's built-in skills have no folder.
  auto path = optional_text(member(metadata, "dir"));
  if (path && !path->starts_with('/')) path.reset();
  const std::string_view output = text_of(member(state, "output"));
  const auto body = enclosed(output, "\n\n",
                             tool == "skill" ? fmt::format("\n{}", base_directory) : "\n</skill>");
  if (body && member(metadata, "truncated") != true) {
    return Event{event::Instructions{path ? Channel::skill : Channel::command, name, path,
                                     std::string(*body)}};
  }
  if (path) *path += "/SKILL.md";
  return Event{event::Attachment{std::string(output), path}};
}

/// Those of a subfolder, as the tool `read` appends them.
void read_instructions(std::string_view output, Events& out) {
  constexpr std::string_view lead = "\nInstructions from: /";
  for (std::size_t at = output.find(lead); at != npos; at = output.find(lead)) {
    output.remove_prefix(at + lead.size() - 1);
    const std::string path(take_line(output));
    const std::size_t next = output.find(lead);
    const std::size_t end = std::min(next, output.find("\n</system-reminder>"));
    if (end == npos) return;
    const std::string_view text = output.substr(0, end);
    out.push_back(
        {event::Instructions{.channel = Channel::instructions,
                             .path = path,
                             .text = std::string(end == next ? without_last_breaks(text) : text)}});
  }
}

void read_answers(const json::value& state, Events& out) {
  std::span<const json::value> questions = elements_of(member(state, "input", "questions"));
  for (const json::value& chosen : elements_of(member(state, "metadata", "answers"))) {
    event::UserDecision answer{.text = fmt::format("{}", fmt::join(strings_in(chosen), ", "))};
    if (!questions.empty()) {
      answer.question = optional_text(member(questions.front(), "question"));
      questions = questions.subspan(1);
    }
    out.push_back({std::move(answer)});
  }
}

void read_result(const std::string& id, std::string_view tool, const json::value& state,
                 Events& out) {
  const std::string_view output = text_of(member(state, "output"));
  const json::value& exit = member(state, "metadata", "exit");
  std::optional<Event> skill = skill_in(tool, state);
  event::ToolResult result{
      .text = std::string(skill || output == "(no output)" ? "" : output),
      .end = tool == "bash" && exit != 0 ? event::CallEnd::failed : event::CallEnd::succeeded};
  if (count_of(exit) > 0) result.exit = count_of(exit);
  out.push_back({std::move(result), id});
  if (skill) out.push_back(std::move(*skill));
  if (tool == "read") read_instructions(output, out);
  if (tool == "question") read_answers(state, out);
  if (tool == "task") {
    read_subagent(output, optional_text(member(state, "input", "description")).value_or("subagent"),
                  out);
  }
}

}  // namespace

Events events_of_prompt(Timestamp time, const json::array& parts) {
  std::vector<std::string> typed;
  Events events;
  for (std::span<const json::value> rest = parts; !rest.empty(); rest = rest.subspan(1)) {
    const json::value& part = rest.front();
    const std::string_view text = text_of(member(part, "text"));
    if (member(part, "type") != "text" || member(part, "ignored") == true) continue;
    // Other plugins send reminders as prompts.
    if (member(part, "synthetic") == true || text.starts_with("<system-reminder>")) {
      // A file that a prompt names follows the parts that have its text.
      events.push_back({event::Attachment{std::string(text), first_file(rest)}});
      read_subagent(text, std::nullopt, events);
    } else {
      typed.push_back(read_typed_part(part, events));
    }
  }
  if (typed.empty()) return events;
  // A message is known by its time, which a fork keeps where it changes the id.
  const std::string id = std::to_string(time);
  events.insert(events.begin(),
                {event::UserMessage{fmt::format("{}", fmt::join(typed, "\n")), id}, id});
  return events;
}

std::optional<std::string> refusal_of(const json::value& part) {
  const std::string_view error = text_of(member(part, "state", "error"));
  if (!error.starts_with("The user rejected permission") &&
      !error.starts_with("The user dismissed this question"))
    return std::nullopt;
  constexpr std::string_view lead = "feedback: ";
  const std::size_t at = error.find(lead);
  return std::string(at == npos ? "" : error.substr(at + lead.size()));
}

Events events_of_call(const std::string& id, const json::value& part) {
  const std::string tool(text_of(member(part, "tool")));
  const json::value& state = member(part, "state");
  const json::value& metadata = member(state, "metadata");
  event::ToolCall call{tool, member(state, "input")};
  if (tool == "read_skill_file") call.directory = optional_text(member(metadata, "dir"));
  Events events{{std::move(call), id}};

  if (member(state, "status") == "error") {
    const std::optional<std::string> reason = refusal_of(part);
    if (reason && !reason->empty())
      events.push_back({event::UserDecision{event::Decision::refusal, *reason, {}, id}, id});
    // A command that has run is complete, whatever its status.
    const auto end = reason || tool == "bash" ? event::CallEnd::not_run : event::CallEnd::failed;
    events.push_back({event::ToolResult{std::string(text_of(member(state, "error"))), end}, id});
    return events;
  }
  if (member(state, "status") != "completed") return {};
  // A command that the user ran by hand has no status.
  if (tool == "bash" && !(metadata.is_object() && metadata.get_object().contains("exit"))) {
    const std::string command(text_of(member(state, "input", "command")));
    return {{event::UserDecision{event::Decision::shell_command, command}},
            {event::Attachment{std::string(text_of(member(state, "output"))), command}}};
  }
  read_result(id, tool, state, events);
  return events;
}

}  // namespace reprise::hosts::opencode
