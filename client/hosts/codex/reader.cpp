#include "client/hosts/codex/reader.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "base/text/lists.hpp"
#include "client/hosts/codex/reader_kinds.hpp"
#include "client/hosts/codex/reader_messages.hpp"
#include "client/hosts/codex/reader_subagents.hpp"
#include "client/hosts/codex/rollouts.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::codex {
namespace {

/// The Mark before a row. A new rollout numbers its rows on from the place where it branches.
std::optional<std::string> mark_before(const json::value& ordinal, std::int64_t rows_later = 0) {
  if (!ordinal.is_int64()) return std::nullopt;
  return fmt::format("row {}", count_of(ordinal) + rows_later);
}

std::string mark_of_prompt(std::int64_t offset) {
  return fmt::format("byte {}", offset);
}

void add_mark(std::optional<std::string> id, Events& out) {
  if (id) out.push_back({event::Mark(), std::move(id)});
}

/// Two kinds of row report each request. The running total is what they share, and so is the id.
void add_usage(const json::value& request, const json::value& running_total, Events& out) {
  // After a compaction, one row has no input and only a guess at the new size.
  if (count_of(member(request, "input_tokens")) == 0) return;
  out.push_back({event::Usage{{.input_tokens = count_of(member(request, "input_tokens")),
                               .output_tokens = count_of(member(request, "output_tokens")),
                               .cached_tokens = count_of(member(request, "cached_input_tokens"))}},
                 serialize_json(member(running_total, "total_tokens"))});
}

std::optional<event::EndedBy> who_ended(const json::value& turn) {
  if (member(turn, "reason") == "interrupted") return event::EndedBy::user;
  if (!member(turn, "error").is_null()) return event::EndedBy::error;
  // The user's own command is a turn too, and so is a compaction that they asked for.
  if (member(turn, "last_agent_message").is_string()) return event::EndedBy::model;
  return std::nullopt;
}

}  // namespace

void RolloutReader::read(const json::value& row, std::int64_t start, Events& out) {
  const std::string_view type = text_of(member(row, "type"));
  const json::value& payload = member(row, "payload");
  const auto earlier = std::ssize(out);
  if (std::optional<std::string> kind = unknown_kind_of(row)) {
    out.push_back({event::RowSkipped{.kind = std::move(*kind)}});
  } else if (type == "session_meta") {
    read_meta(row, start, out);
  } else if (type == "turn_context") {
    out.push_back({event::SessionDescribed{.model = optional_text(member(payload, "model"))}});
    calls(row, start, out).move_to(optional_text(member(payload, "cwd")));
  } else if (type == "token_usage_record") {
    add_usage(member(payload, "usage"), member(payload, "thread_token_usage"), out);
  } else if (type == "world_state" && !member(row, "ordinal").is_int64()) {
    calls(row, start, out)
        .read_job_states(member(payload, "state", "command_sessions", "sessions"));
  } else if (type == "compacted") {
    read_compaction(payload, start, out);
    state.has_compacted = true;
  } else if (type == "event_msg") {
    read_event(row, start, out);
  } else if (type == "response_item" && member(row, "metadata", "compaction_output") != true) {
    read_message(payload, out);
    calls(row, start, out).read_item(payload);
  }
  if (state.is_copy != true) return;
  // A fork's source has counted those requests.
  const auto is_usage = [](const Event& each) { return each.as<event::Usage>() != nullptr; };
  out.erase(std::remove_if(out.begin() + earlier, out.end(), is_usage), out.end());
}

bool RolloutReader::skim(std::string_view line, std::int64_t /*start*/, Events& /*out*/) {
  // Rows name their kind early on. Only the Marks of prompts can be named by a rewind in one file.
  static constexpr auto needed = std::to_array<std::string_view>(
      {"\"UserMessage\"", "\"user_message\"", "\"thread_rolled_back\"", "\"session_meta\"",
       "\"Plan\"", "\"request_user_input\""});
  return std::ranges::none_of(needed, [start = line.substr(0, 600)](std::string_view kind) {
    return start.find(kind) != std::string_view::npos;
  });
}

void RolloutReader::read_meta(const json::value& row, std::int64_t start, Events& out) {
  const json::value& meta = member(row, "payload");
  const std::string thread(text_of(member(meta, "id")));
  if (start > 0) {
    // The thread's own row is written again when its settings change.
    if (state.thread && state.thread != thread) state.is_copy = true;
    return;
  }
  const std::optional<std::string> last_thread = std::exchange(state, {.thread = thread}).thread;
  if (!member(meta, "source", "subagent").is_null()) state.is_subagent = true;
  out.push_back({event::SessionDescribed{.directory = optional_text(member(meta, "cwd")),
                                         .attended = member(meta, "source") != "exec"}});
  const auto base = mark_before(member(meta, "history_base", "end_ordinal_exclusive"));
  const std::optional<std::string> source = optional_text(member(meta, "forked_from_id"));
  if (last_thread) {
    out.push_back({event::Rewound{.to = base}});
    if (last_thread != thread) out.push_back({event::Resumed()});
  } else if (source && !state.is_subagent) {  // A subagent may be a fork, but has work of its own.
    out.push_back({event::Forked{.source = *source, .until = base}});
  }
  add_mark(mark_before(member(row, "ordinal")), out);
}

void RolloutReader::read_event(const json::value& row, std::int64_t start, Events& out) {
  const json::value& payload = member(row, "payload");
  const json::value& item =
      member(payload, "type") == "item_completed" ? member(payload, "item") : payload;
  // Where there are two names, the second is the legacy one.
  const auto is = [type = text_of(member(item, "type"))](std::string_view names) {
    return is_one_of(type, names);
  };
  if (is("token_count")) {
    read_token_count(member(item, "info"), out);
  } else if (is("task_started")) {
    read_turn_start(row, out);
  } else if (is("task_complete turn_aborted")) {
    calls(row, start, out).end_exited_jobs();
    out.push_back({event::TurnEnded{who_ended(item)}});
    add_mark(mark_before(member(row, "ordinal"), 1), out);
  } else if (is("UserMessage user_message")) {
    read_prompt(row, start, out);
  } else if (is("Plan")) {
    state.plan = start;
  } else if (is("CommandExecution exec_command_end")) {
    calls(row, start, out).read_execution(item);
  } else if (is("FileChange patch_apply_end")) {
    calls(row, start, out).read_file_change(item);
  } else if (is("CollabAgentToolCall")) {
    calls(row, start, out).read_agent_call(item);
  } else if (is("SubAgentActivity sub_agent_activity")) {
    calls(row, start, out).read_agent_activity(item);
  } else if (is("thread_goal_updated")) {
    const json::value& goal = member(item, "goal");
    out.push_back({event::GoalChanged{member(goal, "status") == "complete"
                                          ? ""
                                          : std::string(text_of(member(goal, "objective")))}});
  } else if (is("thread_rolled_back")) {
    read_rollback(item, out);
  } else if (is("ContextCompaction context_compacted")) {
    // The compaction's own row has every image that is kept, and so may have been too large.
    if (!std::exchange(state.has_compacted, std::nullopt)) read_compaction({}, start, out);
    calls(row, start, out).end_exited_jobs();
  }
}

void RolloutReader::read_turn_start(const json::value& row, Events& out) {
  state.turn = optional_text(member(row, "payload", "turn_id"));
  // Ids sort by time, so this is a fork's first turn. It cannot reach its source's processes.
  if (state.is_copy && state.turn > state.thread) {
    state.is_copy.reset();
    out.push_back({event::Resumed()});
  }
  add_mark(mark_before(member(row, "ordinal")), out);
}

void RolloutReader::read_prompt(const json::value& row, std::int64_t start, Events& out) {
  constexpr std::size_t most_prompts = 50;
  const json::value& payload = member(row, "payload");
  if (member(payload, "type") == "user_message") {
    auto& prompts = state.prompts ? *state.prompts : state.prompts.emplace();
    prompts.push_back(start);
    keep_last(prompts, most_prompts);
    add_mark(mark_of_prompt(start), out);
  }
  const json::value& blocks = member(payload, "item", "content");
  Prompt prompt = prompt_in(text_of_blocks(blocks.is_null() ? member(payload, "message") : blocks));
  if (!record.agent.empty() || (state.is_subagent && !state.is_copy)) {
    out.push_back({event::ModelMessage{std::move(prompt.typed)}});  // Its parent wrote that.
    return;
  }
  out.insert(out.end(), prompt.answers.begin(), prompt.answers.end());
  if (!prompt.answers.empty()) return;
  if (prompt.approves_plan && prompt.plan.empty() && state.plan)
    prompt.plan = text_of(member(row_at(record, *state.plan), "payload", "item", "text"));
  if (!prompt.plan.empty()) {
    out.push_back({event::PlanApproved{std::move(prompt.plan)}});
    state.plan.reset();
  }
  if (auto turn = optional_text(member(payload, "turn_id"))) state.turn = std::move(turn);
  const bool joins_turn =
      state.turn && std::exchange(state.prompted_turn, state.turn) == state.turn;
  std::optional<std::string> id;
  if (state.turn) id = message_id(*state.turn, prompt.typed);
  out.push_back({event::UserMessage{.text = std::move(prompt.typed),
                                    .fingerprint = std::move(prompt.fingerprint),
                                    .joins_turn = joins_turn},
                 std::move(id)});
}

void RolloutReader::read_rollback(const json::value& payload, Events& out) {
  if (!state.prompts) return;
  std::vector<std::int64_t>& prompts = *state.prompts;
  const auto count =
      std::min<std::int64_t>(count_of(member(payload, "num_turns")), std::ssize(prompts));
  if (count == 0) return;
  const auto first_undone = prompts.end() - count;
  out.push_back({event::Rewound{.to = mark_of_prompt(*first_undone)}});
  if (state.plan > *first_undone) state.plan.reset();
  prompts.erase(first_undone, prompts.end());
}

void RolloutReader::read_token_count(const json::value& info, Events& out) {
  const std::int64_t window = count_of(member(info, "model_context_window"));
  if (window > 0 && std::exchange(state.context_window, window) != window)
    out.push_back({event::SessionDescribed{.context_window = window}});
  add_usage(member(info, "last_token_usage"), member(info, "total_token_usage"), out);
}

void RolloutReader::read_compaction(const json::value& payload, std::int64_t start,
                                    Events& out) const {
  out.push_back({event::CompactionEnded{kept_in(member(payload, "replacement_history"))},
                 fmt::format("{}@{}", rollout_id(record.path), start)});
  // The provider's own compaction has a summary that is encrypted.
  if (const std::string_view summary = text_of(member(payload, "message")); !summary.empty())
    out.push_back({event::Summarized{std::string(summary)}});
}

CallReader RolloutReader::calls(const json::value& row, std::int64_t start, Events& out) {
  return {record,
          state.calls ? *state.calls : state.calls.emplace(),
          {.start = start,
           .is_paginated = member(row, "ordinal").is_int64(),
           .most_tokens = count_of(member(row, "metadata", "fallback_token_limit_override"))},
          out};
}

}  // namespace reprise::hosts::codex
