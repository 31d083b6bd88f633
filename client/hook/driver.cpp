#include "client/hook/driver.hpp"

#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "client/lib/mcp_claim.hpp"
#include "client/transcript/rows.hpp"
#include "proto/summarizer.hpp"

namespace reprise {

Driver::Driver(const Hook& given, const HookInput& parsed, const HostProfile& host,
               std::string_view agent)
    : hook(given),
      input(parsed),
      ref{.host = std::string(host.name), .id = std::string(input.field("session_id"))},
      profile_(host) {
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

Output Driver::run() {
  if (input.event == catch_up_event) {
    look_up(Patience::payload);
    catch_up();
    save_bookmark();
  }
  Output output = handle_event();
  if (!has_caught_up_ || !position.backlog) return output;
  while (position.backlog && hook.daemon.has_time_to_spare()) read_batch_of_backlog();
  save_bookmark();
  return output;
}

void Driver::look_up(Patience patience) {
  try {
    known = hook.daemon.ask<GetSession>({ref}, patience);
    has_bookmark_ = true;
    if (known->owed > 0 && hook.daemon.is_answering()) hook.daemon.expect_payload();
    if (!known->bookmark) return;
    position = decode<DriverBookmark>(*known->bookmark);
    restore_own_bookmark(*known->bookmark);
  } catch (const RpcError& error) {
    ref.setup = setup_from(hook.event.variables);
    has_bookmark_ = has_bookmark_ || error.code() == ErrorCode::unknown_session;
  } catch (const Unavailable&) {
    // With no copy of it either, only a session that has just begun is known to have none.
    const std::string_view source = input.field("source");
    has_bookmark_ = has_bookmark_ || input.event == "SubagentStart" ||
                    (input.event == "SessionStart" && source != "resume" && source != "compact");
  }
}

void Driver::apply_policy() {
  SkillPolicy policy = read_policy();
  ref.setup = setup_from(hook.event.variables);
  ref.denied_skills = std::move(policy.disabled);
  ref.trusted = policy.trusted;
  ref.compacts_at = policy.compacts_at;
  if (policy.recall_tool) ref.recall_tool = policy.recall_tool;
}

std::optional<Replay> Driver::report_prompt(const Delivery& delivery) {
  ReportMessage::Params params{.text = input.prompt()};
  const std::string turn = turn_id();
  // A second prompt in one turn cannot be told from one that is blocked.
  if (lacks_transcript() && !ref.parent && (turn.empty() || position.turn != turn)) {
    position.turn = turn;
    Findings event;
    event.add_words({.text = std::string(input.field("prompt")), .unless_blocked = turn});
    for (UserWords& typed : event.words) {
      if (!turn.empty()) typed.id = words_id(turn, input.field("prompt"));
      params.words = std::move(typed);
    }
  }
  return report<ReportMessage>(std::move(params), delivery);
}

std::string Driver::turn_id() const {
  return std::string(
      input.field(input.value.as_object().contains("turn_id") ? "turn_id" : "prompt_id"));
}

void Driver::turn_goes_on() {
  if (lacks_transcript() && position.turn) report<ReportActivity>({.turn_began = turn_id()});
}

void Driver::turn_ended(const std::function<void()>& read_on) {
  look_up(Patience::usual);
  if (!known) return;  // A host's summarizer may stop like a subagent, without having started.
  read_on ? read_on() : catch_up();
  turn_goes_on();
  report<ReportActivity>({.turn_ended = hook.event.time});
}

std::optional<Replay> Driver::or_apology(std::optional<Replay> replay) const {
  if (replay || !hook.announces || ref.parent || hook.event.part > 1) return replay;
  return Replay{.announcement =
                    "Reprise could not restore anything yet: its daemon did not answer. "
                    "It will try again at the next step. `reprise doctor` tells why."};
}

std::string Driver::guidance() const {
  try {
    return hook.daemon.ask<GetGuidance>({{.host = ref.host, .id = ref.id}}, Patience::payload).text;
  } catch (const std::runtime_error&) {
    return {};
  }
}

ToolCall Driver::tool_call(std::optional<bool> failed) const {
  return {.tool = profile_.find_tool(input.field("tool_name")),
          .arguments = member(input.value, "tool_input"),
          .directory = hook.event.directory / input.field("cwd"),
          .id = optional_text(member(input.value, "tool_use_id")),
          .failed = failed};
}

fs::path Driver::directory() const {
  const bool stays = known && hook.files.exists(known->directory);
  return stays ? known->directory : ref.directory.value_or("/");
}

void Driver::tool_finished(const ToolCall& call) {
  if (std::optional<ReportActivity::Params> activity = activity_of(call))
    report<ReportActivity>(std::move(*activity));
}

void Driver::report_result(std::string_view tool, const json::value& arguments,
                           std::string result) {
  if (!profile_.may_show_files(tool)) return;
  reads.called("event", tool, arguments, hook.event.directory / input.field("cwd"));
  Findings findings;
  findings.add_given(reads.answered("event", std::move(result)), hook.event.time);
  report_given(findings);
}

void Driver::claim_mcp_call(Claim claim, const json::value& call) {
  const auto name = mcp_claim(text_of(member(call, "tool_name")), member(call, "tool_input"));
  if (!name) return;
  ClaimCall::Params params{.session = ref, .claim = *name, .release = claim == Claim::release};
  if (claim == Claim::take) params.key = optional_text(member(call, "tool_use_id"));
  hook.daemon.report<ClaimCall>(params);
}

void Driver::adopt(const Findings& findings) {
  SyncSession::Params params{.present = findings.with_held(findings.present), .keep_loaded = true};
  if (findings.boundary) params.compaction_key = findings.boundary->key;
  // Their rows may not be on disk yet.
  for (const std::string& name : known ? known->loaded_skills : std::vector<std::string>())
    params.present.push_back({.name = name, .seen_as = Channel::skill});
  report<SyncSession>(std::move(params), {.deliver = false});
}

bool Driver::inherit_from(const std::string& source, std::optional<Timestamp> until) {
  if (!look_up_other(source)) return false;
  hook.daemon.report<ReportForked>(
      {.session = ref, .source = source, .key = source, .until = until});
  return true;
}

std::optional<SessionInfo> Driver::look_up_other(const std::string& id) const {
  try {
    return hook.daemon.ask<GetSession>({{.host = ref.host, .id = id}}, Patience::payload);
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

std::vector<SessionInfo> Driver::latest_in_project() const {
  try {
    const ListSessions::Params filter{
        .limit = 10, .host = ref.host, .directory = ref.directory, .children = false};
    return hook.daemon.ask<ListSessions>(filter, Patience::payload).sessions;
  } catch (const std::runtime_error&) {
    return {};
  }
}

void Driver::confirm(const Findings& findings) {
  const std::optional<Findings::Boundary>& boundary = findings.boundary;
  if (!boundary) return;
  if (boundary->answered) {
    report<ConfirmReplay>({.injected = boundary->injected,
                           .present = boundary->restored,
                           .until = boundary->answered_at,
                           .key = boundary->key});
  } else {
    position.offset = boundary->offset;
  }
}

void Driver::save_bookmark() {
  if (saved_bookmark_ != bookmark()) report<TakePending>({}, {.deliver = false});
}

std::optional<json::value> Driver::bookmark() const {
  if (!has_bookmark_) return std::nullopt;
  json::value all = encode(position);
  const json::value own = own_bookmark();
  all.as_object().insert(own.as_object().begin(), own.as_object().end());
  return all;
}

}  // namespace reprise
