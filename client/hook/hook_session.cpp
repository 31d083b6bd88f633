#include "client/hook/hook_session.hpp"

#include <stdexcept>
#include <utility>

#include <fmt/core.h>

#include "client/hook/skill_reads.hpp"
#include "client/hook/tool_activity.hpp"
#include "client/hook/transcript.hpp"
#include "client/lib/mcp_claim.hpp"

namespace reprise::hook {

HookSession::HookSession(Client& client, std::string host, const json::value& input,
                         std::string_view agent)
    : ref{.host = std::move(host), .id = std::string(text_of(member(input, "session_id")))},
      client_(client) {
  if (ref.id.empty()) throw std::runtime_error("the input has no session_id");
  if (!agent.empty()) ref.parent = std::exchange(ref.id, fmt::format("{}/{}", ref.id, agent));
  ref.directory = fs::absolute(optional_text(member(input, "cwd")).value_or("."));
  // The working directory follows the model's `cd`, but the session's skills must not.
  ref.keep_directory = true;
  ref.agent = optional_text(member(input, "agent_type"));
  if (const json::value& model = member(input, "model"); model.is_string()) ref.model = model;
  if (const std::int64_t window =
          count_of(member(input, "context_window", "context_window_size"))) {
    ref.context_window = window;
  }
}

void HookSession::look_up(bool patient) {
  try {
    known = patient
                ? decode<SessionInfo>(client_.call(GetSession::method, encode(SessionParams{ref})))
                : client_.call<GetSession>({ref});
    ref.directory = known->directory;
    has_mark_ = true;
    if (known->bookmark) mark = decode<Bookmark>(*known->bookmark);
  } catch (const RpcError& error) {
    has_mark_ = has_mark_ || error.code() == ErrorCode::unknown_session;
  } catch (const Unavailable&) {
    has_mark_ = false;
  }
}

void HookSession::apply(const SkillPolicy& policy) {
  ref.denied_skills = policy.disabled;
  ref.trusted = policy.trusted;
}

std::optional<Findings> HookSession::read(
    const fs::path& transcript,
    const std::function<void(const json::value& row, std::int64_t start, Findings&)>& read_row) {
  if (!has_mark_) return std::nullopt;
  Findings findings{.from = mark.transcript == transcript ? mark.offset.value_or(0) : 0};
  const auto end = read_rows(
      transcript, findings.from,
      [&](const json::value& row, std::int64_t start) { read_row(row, start, findings); });
  if (!end) return std::nullopt;
  first_reading = !mark.transcript;
  mark.transcript = transcript;
  mark.offset = end;
  return findings;
}

void HookSession::report_requests(const Findings& findings) {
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
    client_.report<ReportActivity>({.session = ref, .commands = findings.commands});
}

bool HookSession::report_usage(std::vector<ReportUsage::Params> requests, std::int64_t from) {
  // Without the bookmark, which must not pass rows that a killed hook never reported.
  for (ReportUsage::Params& request : requests) {
    request.session = ref;
    if (client_.report<ReportUsage>(request) || client_.is_answering()) continue;
    // Spooling thousands of rows would outlast the hook's deadline. A later hook reads them again.
    mark.offset = from;
    return false;
  }
  return true;
}

void HookSession::save() {
  if (saved_mark_ != encode(mark)) report<TakePending>({}, {.deliver = false});
}

void HookSession::confirm(const Findings& findings) {
  const std::optional<Findings::Boundary>& boundary = findings.boundary;
  if (!boundary) return;
  if (boundary->answered) {
    report<ConfirmReplay>({.injected = boundary->injected,
                           .present = boundary->restored,
                           .until = boundary->answered_at,
                           .key = boundary->key});
  } else {
    mark.offset = boundary->offset;
  }
}

void HookSession::adopt(const Findings& findings) {
  SyncSession::Params params{.loaded = findings.loaded, .present = findings.present};
  if (findings.boundary) params.compaction_key = findings.boundary->key;
  // Their rows may not be on disk yet.
  for (const std::string& name : known ? known->loaded_skills : std::vector<std::string>()) {
    params.loaded.push_back({.name = name});
    params.present.push_back({.name = name, .kind = Kind::skill});
  }
  report<SyncSession>(std::move(params), {.deliver = false});
}

bool HookSession::follows_tool(const json::value& input) {
  const std::string_view tool = text_of(member(input, "tool_name"));
  const json::value& arguments = member(input, "tool_input");
  return activity_of(input) || mcp_claim(tool, arguments) ||
         !skill_files_read(tool, arguments, "/").empty();
}

void HookSession::claim_mcp_call(const json::value& input, bool before) {
  const auto claim = mcp_claim(text_of(member(input, "tool_name")), member(input, "tool_input"));
  if (!claim) return;
  look_up(false);
  mark.mcp_call = before ? claim : std::nullopt;
  save();
}

void HookSession::tool_finished(const json::value& input,
                                const std::optional<fs::path>& own_folder) {
  if (std::optional<ReportActivity::Params> activity = activity_of(input))
    report<ReportActivity>(std::move(*activity));
  if (member(input, "hook_event_name") == "PostToolUseFailure") return;
  const std::string_view tool = text_of(member(input, "tool_name"));
  const json::value& arguments = member(input, "tool_input");
  // The server has recorded this load too, unless another call's claim displaced this one's.
  if (const auto claim = mcp_claim(tool, arguments);
      claim && claim->starts_with("use_skill") &&
      member(input, "tool_response", "isError") != true) {
    report<ReportSkillLoaded>(
        {.name = std::string(text_of(member(arguments, "skill"))), .by_reading = true});
  }
  for (const fs::path& file : skill_files_read(
           tool, arguments, fs::absolute(optional_text(member(input, "cwd")).value_or(".")))) {
    if (std::error_code error; !fs::exists(file, error)) continue;
    const bool own = own_folder && file.native().starts_with(own_folder->native());
    report<ReportSkillLoaded>(
        {.name = file.parent_path().filename(), .path = file, .by_reading = !own});
  }
}

}  // namespace reprise::hook
