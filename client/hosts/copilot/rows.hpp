// The rows of Copilot's transcript, `events.jsonl`. A subagent's are among its parent's.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/text/lists.hpp"
#include "proto/json.hpp"

namespace reprise::hosts::copilot {

/// What Copilot puts around the text that hooks add to a prompt. Reprise does the same.
inline constexpr std::string_view reminder_start = "\n\n<system_reminder>\n";
inline constexpr std::string_view reminder_end = "\n</system_reminder>";

/// The type of a row, without parsing it. Copilot writes that first.
inline std::string_view type_of_line(std::string_view line) {
  constexpr std::string_view lead = R"({"type":")";
  if (!line.starts_with(lead)) return {};
  line.remove_prefix(lead.size());
  return line.substr(0, line.find('"'));
}

/// A row's own `id` is the last one in it.
inline std::string_view id_of_line(std::string_view line) {
  constexpr std::string_view lead = R"("id":")";
  const std::size_t at = line.rfind(lead);
  if (at == std::string_view::npos) return {};
  line.remove_prefix(at + lead.size());
  return line.substr(0, line.find('"'));
}

/// Whether a row of this type may be the last of a turn. Rewinds and forks cut between turns.
inline bool may_end_turn(std::string_view type) {
  return is_one_of(type, "assistant.turn_end abort session.error session.compaction_complete");
}

/// Empty for a row of the main agent.
inline std::string_view agent_of(const json::value& row) {
  return text_of(member(row, "agentId"));
}

/// What the user typed, as the model got it, if `row` is such a message.
inline std::optional<std::string> prompt_in(const json::value& row) {
  const json::value& data = member(row, "data");
  const std::string_view source = text_of(member(data, "source"));
  if (member(row, "type") != "user.message" || !agent_of(row).empty() ||
      !(source.empty() || source == "user") || member(data, "isAutopilotContinuation") == true)
    return std::nullopt;
  const std::string_view typed = text_of(member(data, "content"));
  std::string_view sent = text_of(member(data, "transformedContent"));
  const auto was_sent = [&sent](std::string_view part) {
    return sent.find(part) != std::string_view::npos;
  };
  // Of "/name arguments", the model gets the skill and the arguments.
  const bool is_skill = typed.starts_with('/') && was_sent("<skill-context name=");
  const std::size_t blank = typed.find(' ');
  if (sent.empty() || was_sent(typed) ||
      (is_skill && (blank == std::string_view::npos || was_sent(typed.substr(blank + 1)))))
    return std::string(typed);
  if (is_skill) return std::string(typed.substr(0, blank));

  // A hook has rewritten it.
  constexpr std::string_view date_end = "</current_datetime>\n\n";
  if (sent.starts_with("<current_datetime>") && was_sent(date_end))
    sent.remove_prefix(sent.find(date_end) + date_end.size());
  return std::string(sent.substr(0, sent.find(reminder_start)));
}

/// What the model was told of a call, from the `data` of its `tool.execution_complete`.
inline std::string_view result_in(const json::value& data) {
  const json::value& content = member(data, "result", "content");
  return text_of(content.is_string() ? content : member(data, "error", "message"));
}

}  // namespace reprise::hosts::copilot
