#include "client/hook/driver.hpp"

#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "client/hook/transcript.hpp"
#include "client/lib/mcp_claim.hpp"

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

void Driver::look_up(Patience patience) {
  try {
    known = hook.daemon.ask<GetSession>({ref}, patience);
    has_bookmark_ = true;
    if (!known->bookmark) return;
    position = decode<DriverBookmark>(*known->bookmark);
    restore_own_bookmark(*known->bookmark);
  } catch (const RpcError& error) {
    ref.setup = setup_from(hook.event.variables);
    has_bookmark_ = has_bookmark_ || error.code() == ErrorCode::unknown_session;
  } catch (const Unavailable&) {
    has_bookmark_ = false;
  }
}

void Driver::apply_policy() {
  SkillPolicy policy = read_policy();
  ref.setup = setup_from(hook.event.variables);
  ref.denied_skills = std::move(policy.disabled);
  ref.trusted = policy.trusted;
}

void Driver::catch_up() {
  if (!has_bookmark_) return;
  const fs::path file = transcript();
  // A host may move its transcript to another folder, or go on in a new file.
  const fs::path last_file = position.transcript.value_or("");
  const bool is_same = last_file.filename() == file.filename();
  Findings findings{.from = is_same ? position.offset.value_or(0) : 0};
  const auto read = [&](const json::value& row, std::int64_t start) {
    read_row(row, start, findings);
  };
  if (!is_same && position.transcript)
    static_cast<void>(read_rows(hook.files, last_file, position.offset.value_or(0), read));
  const std::optional<std::int64_t> end = read_rows(hook.files, file, findings.from, read);
  if (!end) return;
  first_reading = !position.transcript;
  position.transcript = file;
  position.offset = end;
  report_context(findings);
  report_requests(findings);
}

void Driver::turn_ended() {
  look_up(Patience::usual);
  if (!known) return;  // A host's summarizer may stop like a subagent, without having started.
  catch_up();
  save_bookmark();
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

/// Without the bookmark, which must not pass rows that a killed hook never reported.
void Driver::report_given(const Findings& findings) {
  constexpr std::size_t bytes_in_batch = std::size_t{1} << 20U;
  for (ReportRewound::Params rewind : findings.rewinds) {
    rewind.session = ref;
    hook.daemon.report<ReportRewound>(rewind);
  }
  for (auto item = findings.given.begin(); item != findings.given.end();) {
    ReportObserved::Params batch{.session = ref};
    for (std::size_t bytes = 0; item != findings.given.end() && bytes < bytes_in_batch; ++item) {
      bytes += item->text ? item->text->size() + 1000 : 1000;
      batch.given.push_back(*item);
    }
    hook.daemon.report<ReportObserved>(batch);
  }
}

void Driver::claim_mcp_call(Claim claim) {
  const auto call = mcp_claim(input.field("tool_name"), member(input.value, "tool_input"));
  if (!call) return;
  look_up(Patience::usual);
  position.mcp_call = claim == Claim::take ? call : std::nullopt;
  save_bookmark();
}

void Driver::adopt(const Findings& findings) {
  SyncSession::Params params{.present = findings.present, .keep_loaded = true};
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

bool Driver::report_usage(std::vector<ReportUsage::Params> requests, std::int64_t from) {
  // Without the bookmark, which must not pass rows that a killed hook never reported.
  for (ReportUsage::Params& request : requests) {
    request.session = ref;
    if (hook.daemon.report<ReportUsage>(request) || hook.daemon.is_answering()) continue;
    // Spooling thousands of rows would outlast the hook's deadline. A later hook reads them again.
    position.offset = from;
    return false;
  }
  return true;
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

/// Their usage, and how their commands ended.
void Driver::report_requests(const Findings& findings) {
  // After most turns the last request is all that is left to report, and can move the bookmark.
  if (!first_reading && findings.has_only_usage()) {
    if (report_usage({findings.usage.begin(), findings.usage.end() - 1}, findings.from))
      report<ReportUsage>(findings.usage.back());
    return;
  }
  // The daemon may be in the new epoch already, where these say nothing of the context's size.
  std::vector<ReportUsage::Params> earlier = findings.earlier_usage;
  for (ReportUsage::Params& request : earlier)
    request.auxiliary = request.before_compaction != true;
  report_usage(std::move(earlier), findings.from);
  report_usage(findings.usage, findings.from);
  if (!findings.commands.empty())
    hook.daemon.report<ReportActivity>({.session = ref, .commands = findings.commands});
}

}  // namespace reprise
