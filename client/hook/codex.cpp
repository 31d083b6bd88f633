// The adapter for Codex. It keeps no skill through a compaction, and has no tool that loads one.
#include <algorithm>

#include "client/hook/adapters.hpp"
#include "client/hook/hook_session.hpp"
#include "client/hook/skill_reads.hpp"
#include "client/hook/transcript.hpp"
#include "proto/lists.hpp"

namespace reprise::hook {
namespace {

/// Two kinds of row report each request. The running total is what they share, and so is the key.
void add_codex_usage(const json::value& request, const json::value& running_total,
                     std::optional<Timestamp> time, Findings& findings) {
  // After a compaction, one row has no input and only a guess at the new size.
  if (count_of(member(request, "input_tokens")) == 0) return;
  findings.add_usage({.input_tokens = count_of(member(request, "input_tokens")),
                      .output_tokens = count_of(member(request, "output_tokens")),
                      .cached_tokens = count_of(member(request, "cached_input_tokens")),
                      .key = serialize_json(member(running_total, "total_tokens"))},
                     time);
}

/// A load from before the session was followed, by `$name` or by a command.
void read_earlier_load(const json::value& item, const fs::path& directory, Findings& findings) {
  for (const json::value& block : elements_of(member(item, "content"))) {
    const std::string_view text = text_of(member(block, "text"));
    const std::size_t path = text.find("<path>") + 6;
    if (member(item, "role") != "user" || !text.starts_with("<skill>\n<name>")) continue;
    findings.add_load({.path = std::string(text.substr(path, text.find("</path>") - path))});
  }
  const std::string_view call = text_of(member(item, "arguments"));
  if (member(item, "name") != "exec_command" || call.find("SKILL.md") == std::string_view::npos)
    return;
  try {
    json::value arguments = parse_json(call);
    const json::value command = member(arguments, "cmd");
    if (arguments.is_object()) arguments.get_object()["command"] = command;
    for (const fs::path& file : skill_files_read("Bash", arguments, directory)) {
      if (file.parent_path().parent_path().filename() == "skills")
        findings.add_load({.path = file});
    }
  } catch (const RpcError&) {
    return;  // The model wrote something that is not JSON, so nothing ran.
  }
}

/// The `$name` words of a prompt.
std::vector<std::string> mentioned_skills(std::string_view prompt) {
  constexpr std::size_t most_mentions = 16;
  std::vector<std::string> names;
  for (std::size_t at = 0;
       (at = prompt.find('$', at)) != std::string_view::npos && names.size() < most_mentions;) {
    const std::string_view rest = prompt.substr(++at);
    const std::string name(
        rest.substr(0, rest.find_first_not_of(
                           "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_")));
    if (!name.empty()) add_once(names, name);
  }
  return names;
}

class CodexHook {
 public:
  CodexHook(Client& client, const HookInput& input)
      : client_(client),
        input_(input),
        session_(client, "codex", input.value, input.field("agent_id")) {}

  void run() {
    if (input_.event == "SessionStart") return session_start();
    if (input_.event == "UserPromptSubmit") return message();
    if (input_.event == "PreToolUse") return session_.claim_mcp_call(input_.value, true);
    if (input_.event == "PostToolUse") return tool_used();
    if (input_.event == "PreCompact") return compacting();
    if (input_.event == "PostCompact") return compacted();
    if (input_.event == "Stop" || input_.event == "SubagentStop") return stopped();
  }

 private:
  void session_start() {
    const std::string_view source = input_.field("source");
    session_.look_up(true);
    catch_up();
    if (source == "resume") session_.report<ReportResumed>();
    if (source == "fork") follow_fork();
    // It comes with the next prompt, which may be after a resume, and may then come again.
    const bool unreported = source == "compact" && !session_.mark.compaction;
    input_.add_context(unreported ? session_.report<ReportCompacted>()
                                  : session_.report<TakePending>());
  }

  void message() {
    session_.look_up(true);
    session_.apply(codex_policy(session_.ref.directory.value_or("/")));
    catch_up();
    for (const std::string& name : mentioned_skills(input_.field("prompt")))
      session_.report<ReportSkillLoaded>({.name = name, .by_mention = true});
    input_.add_context(session_.report<ReportMessage>({.text = input_.prompt()}));
  }

  /// For a subagent, this is also the first chance to inject after a compaction.
  void tool_used() {
    session_.look_up(false);
    catch_up();
    session_.mark.mcp_call.reset();
    // Its folder also has the skills of its plugins, which only it searches.
    session_.tool_finished(input_.value, codex_folder());
    input_.add_context(session_.report<TakePending>());
  }

  void compacting() {
    session_.look_up(true);
    catch_up();
    session_.mark.compaction.reset();
    session_.report<ReportCompacting>();
  }

  void compacted() {
    session_.look_up(true);
    const std::optional<Findings::Boundary> boundary = catch_up();
    session_.mark.compaction = boundary ? boundary->key : "unread";
    session_.report<ReportCompacted>({}, {.deliver = false});
    if (boundary && boundary->summary) session_.report<ReportSummary>({.text = *boundary->summary});
  }

  void stopped() {
    session_.look_up(false);
    if (!session_.known) return;
    catch_up();
    session_.save();
  }

  /// A fork's transcript has no history, only the id of its source, whose context it begins with.
  void follow_fork() {
    if (!forked_from_) return;
    try {
      const SessionInfo source = client_.call<GetSession>({{session_.ref.host, *forked_from_}});
      Findings inherited;
      for (const std::string& name : source.absent_skills)
        inherited.loaded.push_back({.name = name});
      for (const std::string& name : source.loaded_skills)
        inherited.add_load({.name = name, .kind = Kind::skill});
      for (const Kind kind : {Kind::pins, Kind::bootstrap, Kind::catalog})
        inherited.present.push_back({.kind = kind});
      session_.adopt(inherited);
    } catch (const RpcError&) {
      return;  // Its source is older than Reprise.
    }
  }

  std::optional<Findings::Boundary> catch_up() {
    const char* path = input_.event == "SubagentStop" ? "agent_transcript_path" : "transcript_path";
    const auto findings =
        session_.read(input_.field(path), [&](const json::value& row, std::int64_t start,
                                              Findings& found) { read_row(row, start, found); });
    if (!findings) return std::nullopt;
    session_.report_requests(*findings);
    if (session_.has_earlier_history() && !findings->loaded.empty()) {
      session_.adopt(*findings);
    } else if (!session_.first_reading) {
      session_.confirm(*findings);
    }
    return findings->boundary;
  }

  void read_row(const json::value& row, std::int64_t start, Findings& findings) {
    const std::string_view type = text_of(member(row, "type"));
    const json::value& payload = member(row, "payload");
    if (type == "session_meta") forked_from_ = optional_text(member(payload, "forked_from_id"));
    if (type == "token_usage_record")
      add_codex_usage(member(payload, "usage"), member(payload, "thread_token_usage"), time_of(row),
                      findings);
    if (member(payload, "type") == "token_count") {
      const json::value& info = member(payload, "info");
      add_codex_usage(member(info, "last_token_usage"), member(info, "total_token_usage"),
                      time_of(row), findings);
      if (const std::int64_t window = count_of(member(info, "model_context_window")))
        session_.ref.context_window = window;
    }
    if (const json::value& item = member(payload, "item");
        member(item, "type") == "CommandExecution" && member(item, "exit_code").is_number()) {
      const auto words = elements_of(member(item, "command"));
      if (!words.empty())
        findings.commands.push_back({std::string(text_of(words.back())),
                                     member(item, "exit_code") != 0,
                                     optional_text(member(item, "id"))});
    }
    if (type == "compacted") {
      findings.add_boundary(std::to_string(start), start);
      if (findings.boundary) findings.boundary->summary = optional_text(member(payload, "message"));
    }
    if (type != "response_item") return;
    if (!session_.mark.transcript)
      read_earlier_load(payload, session_.ref.directory.value_or("/"), findings);
    if (member(payload, "role") != "developer") return;
    for (const json::value& block : elements_of(member(payload, "content")))
      findings.add_injected(text_of(member(block, "text")));
  }

  Client& client_;
  const HookInput& input_;
  HookSession session_;
  std::optional<std::string> forked_from_;
};

}  // namespace

void codex(Client& client, const Invocation& invocation) {
  const HookInput input(invocation);
  CodexHook(client, input).run();
}

}  // namespace reprise::hook
