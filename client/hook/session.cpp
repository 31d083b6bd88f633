#include "client/hook/session.hpp"

#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "base/text/lists.hpp"
#include "client/lib/mcp_claim.hpp"
#include "client/transcript/rows.hpp"

namespace reprise {
namespace {

constexpr std::int64_t bytes_at_a_time = std::int64_t{128} << 10U;
constexpr std::size_t most_ended_subagents = 8;

bool is_compaction(const Event& event) {
  return event.as<event::CompactionEnded>() != nullptr;
}

bool needs_planning(const Event& event) {
  return is_compaction(event) || event.as<event::PromptSubmitted>() != nullptr;
}

}  // namespace

HookSession::HookSession(const Hook& given, const HookInput& parsed, const HostProfile& host,
                         std::string_view agent)
    : hook(given),
      input(parsed),
      ref{.host = std::string(host.name), .id = std::string(input.field("session_id"))},
      profile_(host),
      agent_(agent) {
  if (ref.id.empty()) throw std::runtime_error("the input has no session_id");
  if (!agent.empty()) ref.parent = std::exchange(ref.id, fmt::format("{}/{}", ref.id, agent));
  ref.directory = hook.event.directory / input.field("cwd");
  // The working directory follows the model's `cd`, but the session's skills must not.
  ref.keep_directory = true;
  ref.agent = optional_text(member(input.value, "agent_type"));
  if (const json::value& model = member(input.value, "model"); model.is_string()) ref.model = model;
  if (const std::int64_t window =
          count_of(member(input.value, "context_window", "context_window_size"))) {
    ref.context_window = window;
  }
}

Output HookSession::run() {
  Output output;
  if (hook.event.name == catch_up_event) {
    catch_up();
  } else {
    if (is_unsaved()) ref.unsaved = true;
    output = handle_event();
  }
  output.is_behind = is_behind_;
  return output;
}

void HookSession::catch_up() {
  if (ref.parent && !hook.daemon.has_time_to_spare()) return;
  open(Patience::payload);
  if (ref.parent && !is_known()) return;
  if (!is_known()) apply_policy();
  try {
    read_on();
    send();
  } catch (const CursorMoved&) {
    is_behind_ = false;  // Whoever has moved it reads on.
  }
}

void HookSession::open(Patience patience) {
  try {
    const SessionRef session{.host = ref.host, .id = ref.id, .unsaved = ref.unsaved};
    known = hook.daemon.ask<GetCursor>({session}, patience);
  } catch (const std::runtime_error&) {
    return;  // The cursor stays where it is, and a later hook reads these rows.
  }
  has_cursor_ = true;
  if (known.is_owed) hook.daemon.expect_payload();
  if (!is_known()) ref.setup = setup_from(hook.event.variables);
  if (!known.cursor) return;
  cursor = decode<Cursor>(*known.cursor);
  start_offset_ = cursor.offset.value_or(0);
  if (cursor.reader) reader().restore(*cursor.reader);
  if (cursor.notes) restore_notes(*cursor.notes);
}

void HookSession::read_on() {
  const fs::path file = transcript();
  if (!has_cursor_ || is_behind_ || file.empty()) return;
  before_reading();
  const std::optional<std::int64_t> size = hook.files.size(file);
  // A host may move its transcript to another folder, or go on in a new file.
  const fs::path last = cursor.transcript.value_or("");
  if (size && (!cursor.offset || last.filename() != file.filename())) {
    if (cursor.offset && !read_file(last, hook.files.size(last).value_or(0))) return;
    for (const fs::path& earlier : unread_before(file)) {
      cursor.transcript = earlier;
      cursor.offset = 0;
      if (!read_file(earlier, hook.files.size(earlier).value_or(0))) return;
    }
    cursor.offset.reset();
  }
  if (size || !cursor.offset) cursor.transcript = file;
  if (size) read_file(file, *size);
}

bool HookSession::read_file(const fs::path& file, std::int64_t size) {
  Reader& rows = reader();
  rows.record.path = file;
  Events events;
  const auto read = [&](std::string_view line, std::int64_t start) {
    read_line(rows, line, start, events);
    for (Event& each : events) {
      on_read(each);
      if (const auto* run = each.as<event::SubagentChanged>();
          run != nullptr && run->subagent.state != RunState::running) {
        add_once(ended_subagents_, run->subagent.id);
        keep_last(ended_subagents_, most_ended_subagents);
      }
      batch_.add(std::move(each));
    }
    events.clear();
  };
  if (cursor.offset > size) cursor.offset.reset();
  bool has_time = hook.may_read_much;
  for (std::int64_t offset = cursor.offset.value_or(0); offset < size;) {
    is_behind_ = !has_time && size - offset > bytes_at_a_time;
    if (is_behind_) return false;
    cursor.offset = hook.files.read_lines(file, {offset, offset + bytes_at_a_time}, read);
    if (cursor.offset <= offset) break;
    offset = cursor.offset.value_or(size);
    is_behind_ = offset < size && batch_.is_full() && !report({.more = true}, {});
    if (is_behind_) return false;
    has_time = hook.daemon.has_time_to_spare();
  }
  return true;
}

void HookSession::read_until(int most_pauses, const std::function<bool()>& is_written) {
  constexpr std::chrono::milliseconds pause{25};
  read_on();
  while (has_cursor_ && !is_behind_ && !is_written() && most_pauses-- > 0 &&
         hook.daemon.pause(pause)) {
    read_on();
  }
}

void HookSession::add(event::Any what, std::optional<std::string> id, std::optional<Timestamp> at) {
  batch_.add({std::move(what), std::move(id), at.value_or(hook.event.time), true});
}

void HookSession::apply_policy() {
  SkillPolicy policy = read_policy();
  ref.setup = setup_from(hook.event.variables);
  ref.denied_skills = std::move(policy.disabled);
  ref.trusted = policy.trusted;
  if (hook.event.name != catch_up_event) {
    ref.attended = is_attended();
    ref.ticket = ticket();
  }
  ref.compacts_at = policy.compacts_at;
  if (policy.recall_tool) ref.recall_tool = policy.recall_tool;
}

void HookSession::add_prompt() {
  apply_policy();
  add(event::PromptSubmitted{input.prompt()});
  const std::string turn = turn_id();
  // A second prompt in one turn cannot be told from one that is blocked.
  if (!lacks_transcript() || ref.parent || (!turn.empty() && cursor.turn == turn)) return;
  cursor.turn = turn;
  const std::string_view typed = input.field("prompt");
  add(event::UserMessage{.text = std::string(typed), .unless_blocked = turn},
      turn.empty() ? std::nullopt : std::optional(message_id(turn, typed)));
}

void HookSession::accept_prompt() {
  if (lacks_transcript() && cursor.turn) add(event::PromptAccepted{turn_id()});
}

void HookSession::add_call(event::ToolResult result) {
  const std::optional<std::string> id = optional_text(member(input.value, "tool_use_id"));
  add(own_call(), id);
  add(std::move(result), id);
}

event::ToolCall HookSession::own_call() const {
  return {.tool = std::string(input.field("tool_name")),
          .arguments = member(input.value, "tool_input"),
          .directory = hook.event.directory / input.field("cwd")};
}

std::vector<Rule> HookSession::matching_rules() const {
  const event::ToolCall call = own_call();
  std::vector<Rule> rules = hook.event.rules_matching(
      ref, subject_of(call, profile_, {.home = locate("~", hook.event.variables)}));
  if (std::ranges::any_of(rules, &Rule::is_shared) && !read_policy().trusted)
    std::erase_if(rules, std::mem_fn(&Rule::is_shared));
  return rules;
}

std::optional<Hold> HookSession::guard(std::vector<Rule> rules) {
  if (rules.empty()) return std::nullopt;
  // Whether a rule reminds depends on the compactions and the results that the record has.
  if (std::ranges::none_of(rules, &Rule::blocks) && !has_cursor_) {
    open(Patience::payload);
    read_on();
    send();
  }
  return hold_by(std::move(rules), hook.daemon, ref,
                 lacks_transcript()
                     ? std::nullopt
                     : std::optional(digest_of_call(member(input.value, "tool_input"))));
}

void HookSession::claim_mcp_call(Claim claim, const json::value& call) {
  const auto name = mcp_claim(text_of(member(call, "tool_name")), member(call, "tool_input"));
  if (!name) return;
  add(event::CallClaimed{.claim = *name, .release = claim == Claim::release},
      optional_text(member(call, "tool_use_id")));
}

std::optional<ReportEvents::Result> HookSession::send(Take take, const Delivery& delivery) {
  if (!is_behind_) return report({.take = take}, delivery);
  report({.more = true}, {.deliver = false});
  return std::nullopt;
}

std::optional<ReportEvents::Result> HookSession::report(ReportEvents::Params params,
                                                        const Delivery& delivery) {
  params.session = ref;
  params.events = batch_.take();
  if (has_cursor_) {
    cursor.reader = reader().save();
    cursor.notes = save_notes();
    params.to = encode(cursor);
  }
  if (params.to == known.cursor) params.to.reset();
  const bool takes = params.take >= Take::owed;
  if (params.events.empty() && !params.to && !takes) return ReportEvents::Result();
  if (params.to || takes) params.from = known.cursor;
  if (!lacks_transcript()) params.recorded = true;
  if (params.take == Take::guidance || std::ranges::any_of(params.events, needs_planning))
    hook.daemon.expect_payload();

  std::optional<ReportEvents::Result> result = hook.daemon.report<ReportEvents>(params, delivery);
  // Rows that the daemon refuses must not hold the cursor up for good.
  if (!result && params.to && hook.daemon.has_refused_input()) {
    std::erase_if(params.events, [](const Event& each) { return !each.from_hook; });
    params.events.push_back({event::RowSkipped{.cause = event::SkipCause::unreadable}});
    result = hook.daemon.report<ReportEvents>(params, delivery);
  }
  if (result && result->moved) throw CursorMoved();
  if (result && params.to) known.cursor = std::move(params.to);
  has_cursor_ = has_cursor_ && result;
  // So many rows may be too much for the next hook's deadline too.
  if (!result && params.to && cursor.offset > start_offset_ + bytes_at_a_time) is_behind_ = true;
  return result;
}

std::optional<Replay> HookSession::or_failure_notice(std::optional<Replay> replay) const {
  if (replay || !hook.announces || ref.parent || hook.event.part > 1) return replay;
  const bool is_reading = is_behind_ && hook.daemon.is_answering();
  return Replay{.announcement = fmt::format(
                    "Reprise could not restore anything yet: {}. It will try again at the next "
                    "step.{}",
                    is_reading ? "it is still reading this session" : "its daemon did not answer",
                    is_reading ? "" : " `reprise doctor` tells why.")};
}

bool HookSession::lacks_transcript() const {
  if (ref.unsaved == true) return true;  // Though it may have one of an earlier run.
  return cursor.offset.value_or(0) == 0 && hook.files.size(transcript()).value_or(0) == 0;
}

fs::path HookSession::directory() const {
  const bool stays = known.directory && hook.files.exists(*known.directory);
  return (stays ? known.directory : ref.directory).value_or("/");
}

std::string HookSession::turn_id() const {
  return std::string(
      input.field(input.value.as_object().contains("turn_id") ? "turn_id" : "prompt_id"));
}

RecordFile HookSession::record_at(fs::path file) const {
  return {hook.files, std::move(file), locate(profile_.folder, hook.event.variables), ref.id,
          agent_};
}

Output run_session(const Hook& hook, const std::function<Output(const Hook&)>& handle) {
  constexpr int most_tries = 30;
  Hook again = hook;
  for (int tries = 1;; ++tries) {
    try {
      return handle(again);
    } catch (const CursorMoved&) {
      if (tries == most_tries) return {};
      again.may_read_much = hook.daemon.has_time_to_spare();
    }
  }
}

}  // namespace reprise
