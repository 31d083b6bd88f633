#include "client/hosts/lectic/reader.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "base/text/digest.hpp"
#include "base/text/lines.hpp"
#include "base/text/shell.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::lectic {
namespace {

constexpr std::string_view call_start = "<tool-call ";
constexpr std::string_view attachment_start = "<inline-attachment ";
constexpr std::string_view thought_start = "<thought-block";

/// Of the tag in the first line of `element`.
std::optional<std::string_view> attribute(std::string_view element, std::string_view name) {
  return between(take_line(element), std::string(name) + "=\"", "\"");
}

/// The lines between Lectic's tags, as the model reads them.
std::string content_of(std::string_view part) {
  std::string content;
  take_line(part);
  while (!part.empty()) {
    if (const std::string_view line = take_line(part); !line.starts_with('<'))
      content += unescaped(line);
  }
  return std::string(trim(content));
}

/// Without its comments, which no model gets, and without the directives that are about compacting.
/// Macros stay as they were typed.
std::string typed_in(std::string_view rest) {
  std::string typed;
  while (!rest.empty()) {
    const std::size_t comment = std::min(rest.size(), rest.find("<!--"));
    typed += rest.substr(0, comment);
    const std::size_t end = rest.find("-->", comment);
    rest.remove_prefix(end == std::string_view::npos ? rest.size() : end + 3);
  }
  for (const std::string_view directive : {":compact[]", ":reset[]"}) {
    if (const std::size_t at = typed.find(directive); at != std::string_view::npos)
      typed.erase(at, directive.size());
  }
  return std::string(trim(typed));
}

std::optional<Event> message_in(const Row& row) {
  std::string typed = typed_in(row.text);
  if (typed.empty()) return std::nullopt;
  std::string id = message_id(std::to_string(row.place), typed);
  return Event{event::UserMessage{.text = std::move(typed)}, std::move(id)};
}

void read_attachment(const Row& row, Events& out) {
  const std::size_t content = row.text.find("\n<content");
  std::string text =
      content == std::string_view::npos ? "" : content_of(row.text.substr(content + 1));
  if (row.kind == RowKind::hook_reset) {
    out.push_back({event::CompactionEnded()});
    if (const auto summary = enclosed(text, "\n<summary>\n", "\n</summary>"))
      out.push_back({event::Summarized{std::string(*summary)}});
  }
  if (attribute(row.text, " kind") == "hook") {
    out.push_back({event::Injected{std::move(text)}});
  } else {
    out.push_back({event::Attachment{.text = std::move(text)}});
  }
}

struct Call {
  explicit Call(const Row& row)
      : id(short_digest(row.text)),  // A provider may use an id twice.
        tool(attribute(row.text, "with").value_or("")),
        arguments(row.text.substr(0, row.text.find("\n<results>"))),
        results(content_of(row.text.substr(std::min(row.text.size(), arguments.size() + 1)))),
        skill(activates_skill(row) ? skill_printed(results) : std::nullopt),
        is_agent(attribute(row.text, " kind") == "agent") {
    if (const std::size_t at = results.rfind("<exitCode>");
        at != std::string_view::npos && !skill && !is_agent)
      exit = count_after(std::string_view(results).substr(at), ">");
  }

  std::string id;
  std::string tool;
  std::string_view arguments;
  std::string results;
  std::optional<event::Instructions> skill;
  bool is_agent;
  std::optional<std::int64_t> exit;  ///< Set if it has run a program.
};

event::ToolCall call_in(const Call& call) {
  if (!call.exit) return {call.tool, json::object{{"input", content_of(call.arguments)}}};
  std::string command = call.tool;
  const std::string arguments = unescaped(call.arguments);
  for (std::string_view rest = arguments;
       const auto word = between(rest, "<item>\n", "\n</item>");) {
    command.append(" ").append(shell_word(*word));
    rest.remove_prefix(static_cast<std::size_t>(word->data() - rest.data()) + word->size());
  }
  return {std::string(exec_tool), json::object{{"command", command}}};
}

void read_result(const Row& row, Events& out) {
  Call call(row);
  event::ToolResult result{.exit = call.exit};
  if (call.exit) {
    result.text.append(enclosed(call.results, "<stdout>", "</stdout>").value_or(""))
        .append(enclosed(call.results, "<stderr>", "</stderr>").value_or(""));
  } else {
    if (!call.skill) result.text = call.results;
    const bool failed = attribute(row.text, " is-error") == "true";
    result.end = failed ? event::CallEnd::failed : event::CallEnd::succeeded;
  }
  out.push_back({std::move(result), call.id});
  if (call.skill) out.push_back({std::move(*call.skill)});
  if (call.is_agent)
    out.push_back({event::SubagentChanged{{call.id, RunState::ended, call.tool, call.results}}});
}

}  // namespace

Rows::Rows(const Document& conversation, LastAnswer last) {
  const std::vector<Passage>& passages = conversation.passages;
  for (std::size_t place = 0; place < passages.size(); ++place) {
    const Passage& passage = passages[place];
    if (passage.by_user) {
      all.push_back({RowKind::message, passage.text, place});
      continue;
    }
    const std::size_t start = all.size();
    split_block(passage);
    if (!passage.answers_reset || (place + 1 == passages.size() && last != LastAnswer::is_over))
      continue;
    first_in_context = std::max(first_in_context, start);
    all.push_back({RowKind::user_reset, {}, first_in_context});
    first_in_force = all.size();
    ++user_resets;
  }
}

void Rows::split_block(const Passage& block) {
  const auto add_said = [this](std::string_view text) {
    if (!is_blank(text)) all.push_back({RowKind::said, trim(text)});
  };
  std::string_view said = block.text;
  for (std::string_view rest = block.text; !rest.empty();) {
    const bool is_call = rest.starts_with(call_start);
    const bool is_thought = rest.starts_with(thought_start);
    if (!is_call && !is_thought && !rest.starts_with(attachment_start)) {
      take_line(rest);
      continue;
    }
    add_said(said.substr(0, said.size() - rest.size()));
    const std::string end =
        std::string("\n</").append(rest.substr(1, rest.find_first_of(" >") - 1)) + '>';
    const std::string_view element = rest.substr(0, rest.find(end));
    rest.remove_prefix(std::min(rest.size(), element.size() + end.size()));
    said = rest;
    if (is_thought) continue;  // The model's reasoning is not something that it has said.
    if (is_call) {
      for (const RowKind kind : {RowKind::call, RowKind::result})
        all.push_back({kind, element.substr(call_start.size())});
    } else if (block.is_own && attribute(element, " reset")) {
      first_in_context = all.size();
      all.push_back({RowKind::hook_reset, element});
    } else {
      all.push_back({RowKind::attachment, element});
    }
  }
  add_said(said);
}

void Rows::read(std::size_t index, Events& out) const {
  const Row& row = all[index];
  switch (row.kind) {
    case RowKind::message:
      if (index > 0) out.push_back({event::TurnEnded()});
      if (std::optional<Event> message = message_in(row)) out.push_back(std::move(*message));
      break;
    case RowKind::said: out.push_back({event::ModelMessage{std::string(row.text)}}); break;
    case RowKind::attachment:
    case RowKind::hook_reset: read_attachment(row, out); break;
    case RowKind::call: {
      const Call call(row);
      out.push_back({call_in(call), call.id});
      break;
    }
    case RowKind::result: read_result(row, out); break;
    case RowKind::user_reset:
      out.push_back({event::MessagesEdited()});
      out.push_back({event::CompactionEnded{kept_between(row.place, index)}});
      break;
  }
}

Events Rows::kept_between(std::size_t from, std::size_t to) const {
  Events kept;
  for (std::size_t index = from; index < to; ++index) {
    if (all[index].kind != RowKind::said && all[index].kind != RowKind::user_reset)
      read(index, kept);
  }
  std::erase_if(kept, [](const Event& each) {
    return each.as<event::TurnEnded>() != nullptr || each.as<event::CompactionEnded>() != nullptr;
  });
  return kept;
}

std::vector<std::string> Rows::messages_in_force() const {
  std::vector<std::string> ids;
  for (const Row& row : std::span(all).subspan(first_in_force)) {
    if (const auto message = row.kind == RowKind::message ? message_in(row) : std::nullopt)
      ids.push_back(message->id.value_or(""));
  }
  return ids;
}

bool activates_skill(const Row& row) {
  return (row.kind == RowKind::call || row.kind == RowKind::result) &&
         row.text.substr(0, row.text.find("\n<results>")).find("\n┆activate\n") !=
             std::string_view::npos;
}

std::optional<event::Instructions> skill_printed(std::string_view output) {
  const auto folder = between(output, "<skill>\n<root>", "</root>");
  if (!folder) return std::nullopt;
  event::Instructions skill{.name = fs::path(*folder).filename(), .path = std::string(*folder)};
  if (const auto text = enclosed(output, "\n<instructions>\n", "\n</instructions>"))
    skill.text = *text;
  return skill;
}

}  // namespace reprise::hosts::lectic
