#include "client/hosts/codex/reader_subagents.hpp"

#include <optional>
#include <string>
#include <utility>

#include "client/transcript/rows.hpp"

namespace reprise::hosts::codex {
namespace {

/// `status` is a word such as "running", or an object with the conclusion or the error.
Subagent subagent_in(std::string_view id, const json::value& status) {
  Subagent subagent{.id = std::string(id), .state = RunState::stopped};
  if (status == "running" || status == "pending_init") subagent.state = RunState::running;
  if (status.is_object()) {
    const bool is_done = status.get_object().contains("completed");
    if (is_done) subagent.state = RunState::ended;
    subagent.conclusion = optional_text(member(status, is_done ? "completed" : "errored"));
  }
  return subagent;
}

Subagent spawned(Subagent subagent, const json::value& nickname) {
  subagent.title = optional_text(nickname).value_or("subagent");
  return subagent;
}

/// Codex gives the status from before the call.
Subagent closed(Subagent subagent) {
  if (subagent.state == RunState::running) subagent.state = RunState::stopped;
  return subagent;
}

void add_subagent(Subagent subagent, Events& out) {
  out.push_back({event::SubagentChanged{std::move(subagent)}});
}

}  // namespace

void read_agent_states(const json::value& item, Events& out) {
  const json::object* states = member(item, "agents_states").if_object();
  if (states == nullptr) return;
  const auto agents = elements_of(member(item, "receiver_agents"));
  const json::value nickname = agents.empty() ? nullptr : member(agents.front(), "agent_nickname");
  for (const auto& state : *states) {
    Subagent subagent = subagent_in(state.key(), state.value());
    if (member(item, "tool") == "spawn_agent") subagent = spawned(std::move(subagent), nickname);
    if (member(item, "tool") == "close_agent") subagent = closed(std::move(subagent));
    add_subagent(std::move(subagent), out);
  }
}

void read_agent_result(std::string_view tool, const json::value& arguments,
                       const json::value& result, Events& out) {
  if (const auto id = optional_text(member(result, "agent_id")); id && tool == "spawn_agent")
    add_subagent(spawned({.id = *id}, member(result, "nickname")), out);
  if (const json::value& status = member(result, "previous_status");
      !status.is_null() && tool == "close_agent")
    add_subagent(closed(subagent_in(text_of(member(arguments, "target")), status)), out);
  const json::object* states = member(result, "status").if_object();
  if (states == nullptr || tool != "wait_agent") return;
  for (const auto& state : *states) add_subagent(subagent_in(state.key(), state.value()), out);
}

void read_subagent_notification(std::string_view text, Events& out) {
  const json::value news =
      parse_row(enclosed(text, "<subagent_notification>", "</subagent_notification>").value_or(""));
  Subagent subagent = subagent_in(text_of(member(news, "agent_path")), member(news, "status"));
  if (subagent.conclusion) out.push_back({event::Attachment{.text = *subagent.conclusion}});
  add_subagent(std::move(subagent), out);
}

void read_subagent_activity(const json::value& item, std::string_view tool, Events& out) {
  const std::string path(text_of(member(item, "agent_path")));
  const std::string_view kind = text_of(member(item, "kind"));
  // A plain message is an interaction too, but gives an idle subagent no turn.
  if (kind == "started" || (kind == "interacted" && tool == "followup_task"))
    add_subagent({.id = path, .title = path.substr(path.rfind('/') + 1)}, out);
  if (kind == "completed") add_subagent({.id = path, .state = RunState::ended}, out);
  if (kind == "interrupted") add_subagent({.id = path, .state = RunState::stopped}, out);
}

void read_agent_message(const json::value& item, Events& out) {
  constexpr std::string_view header_end = "\nPayload:\n";
  const std::string text = text_of_blocks(member(item, "content"));
  const std::size_t at = text.find(header_end);
  const std::string body = at == std::string::npos ? text : text.substr(at + header_end.size());
  out.push_back({event::Attachment{.text = body}});
  if (text.substr(0, text.find('\n')).ends_with("FINAL_ANSWER")) {
    add_subagent({.id = std::string(text_of(member(item, "author"))),
                  .state = RunState::ended,
                  .conclusion = body},
                 out);
  }
}

}  // namespace reprise::hosts::codex
