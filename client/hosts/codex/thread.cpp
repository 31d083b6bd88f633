#include "client/hosts/codex/thread.hpp"

#include <algorithm>

#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "client/hook/skill_reads.hpp"
#include "client/hook/tool_call.hpp"
#include "client/transcript/rows.hpp"
#include "proto/redaction.hpp"

namespace reprise::hosts::codex {
namespace {

void read_execution(const json::value& item, Findings& findings) {
  const auto words = elements_of(member(item, "command"));
  const json::value& exit = member(item, "exit_code");
  if (words.empty() || !exit.is_number()) return;
  Command command{std::string(text_of(words.back())), exit != 0, optional_text(member(item, "id"))};
  if (exit != 0) command.error = output_to_report(text_of(member(item, "aggregated_output")));
  if (count_of(exit) > 0) command.exit = count_of(exit);
  findings.add_command(std::move(command));
}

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

void read_agent_call(const json::value& item, Findings& findings) {
  const json::object* states = member(item, "agents_states").if_object();
  if (states == nullptr) return;
  const auto agents = elements_of(member(item, "receiver_agents"));
  for (const auto& state : *states) {
    Subagent subagent = subagent_in(state.key(), state.value());
    if (member(item, "tool") == "spawn_agent") {
      subagent.title = "subagent";
      if (!agents.empty() && member(agents.front(), "agent_nickname").is_string())
        subagent.title = text_of(member(agents.front(), "agent_nickname"));
    }
    // The state is the one from before the call.
    if (member(item, "tool") == "close_agent" && subagent.state == RunState::running)
      subagent.state = RunState::stopped;
    findings.add_subagent(std::move(subagent));
  }
}

/// A command that outlasts its call is named by the call's row, and its id by the output's.
void follow_job(const json::value& item, ThreadBookmark& mark, Findings& findings) {
  constexpr std::size_t most_started = 24;
  const std::optional<std::string> call = optional_text(member(item, "call_id"));
  if (member(item, "name") == "exec_command") {
    const json::value arguments = parse_row(text_of(member(item, "arguments")));
    mark.started.push_back(redact_for_storage(
        Command{.command = std::string(text_of(member(arguments, "cmd"))), .id = call}));
    keep_last(mark.started, most_started);
  }
  if (member(item, "type") != "function_call_output") return;
  const auto started = std::ranges::find(mark.started, call, &Command::id);
  if (started == mark.started.end()) return;
  const std::string_view output = text_of(member(item, "output"));
  if (const auto job =
          count_after(output.substr(0, output.find("\nOutput:")), "with session ID ")) {
    started->job = std::to_string(*job);
    findings.add_command(*started);
  }
  mark.started.erase(started);
}

}  // namespace

std::optional<std::string> prompt_in(const json::value& row) {
  const json::value& payload = member(row, "payload");
  if (member(row, "type") != "event_msg") return std::nullopt;
  if (member(payload, "type") == "user_message") return optional_text(member(payload, "message"));
  if (member(payload, "item", "type") != "UserMessage") return std::nullopt;
  return std::string(trim(text_of_blocks(member(payload, "item", "content"))));
}

void read_thread(const json::value& row, ThreadBookmark& mark, Findings& findings) {
  const json::value& payload = member(row, "payload");
  const json::value& item = member(payload, "item");
  if (std::optional<std::string> prompt = prompt_in(row)) {
    const std::optional<std::string> turn = optional_text(member(payload, "turn_id"));
    UserWords words{.at = time_of(row), .joins_turn = turn && turn == mark.turn};
    if (turn) words.id = words_id(*turn, *prompt);
    words.text = std::move(*prompt);
    findings.add_words(std::move(words));
    mark.turn = turn;
  }
  if (member(payload, "type") == "task_complete" || member(payload, "type") == "turn_aborted")
    findings.turn_ended = time_of(row);
  if (member(item, "type") == "CommandExecution") read_execution(item, findings);
  if (member(item, "type") == "CollabAgentToolCall") read_agent_call(item, findings);
  if (member(row, "type") != "response_item") return;
  follow_job(payload, mark, findings);
  for (const json::value& block : elements_of(member(payload, "content"))) {
    const std::string_view text = text_of(member(block, "text"));
    if (member(payload, "role") != "user" || !text.starts_with("<subagent_notification>")) continue;
    const json::value news = parse_row(
        enclosed(text, "<subagent_notification>", "</subagent_notification>").value_or(""));
    findings.add_subagent(subagent_in(text_of(member(news, "agent_path")), member(news, "status")));
  }
}

}  // namespace reprise::hosts::codex
