// The adapter for Codex. It keeps no skill through a compaction, and has no tool that loads one.
#include <algorithm>

#include "client/hook/adapters.hpp"
#include "client/hook/hook_session.hpp"
#include "client/hook/stdio.hpp"
#include "client/hook/transcript.hpp"

namespace reprise::hook {
namespace {

/// Two kinds of row report each request. The running total is what they share, and so is the key.
void add_codex_usage(const json::value& request, const json::value& running_total,
                     Findings& findings) {
  // After a compaction, one row has no input and only a guess at the new size.
  if (count_of(member(request, "input_tokens")) == 0) return;
  findings.add_usage({.input_tokens = count_of(member(request, "input_tokens")),
                      .output_tokens = count_of(member(request, "output_tokens")),
                      .cached_tokens = count_of(member(request, "cached_input_tokens")),
                      .key = serialize_json(member(running_total, "total_tokens"))});
}

/// The `$name` words of a prompt.
std::vector<std::string> mentioned_skills(std::string_view prompt) {
  constexpr std::size_t most_mentions = 16;
  std::vector<std::string> names;
  for (std::size_t at = 0;
       (at = prompt.find('$', at)) != std::string_view::npos && names.size() < most_mentions;) {
    const std::string_view rest = prompt.substr(++at);
    const std::string name(
        rest.substr(0, rest.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_")));
    if (!name.empty() && std::ranges::find(names, name) == names.end()) names.push_back(name);
  }
  return names;
}

class CodexHook {
 public:
  CodexHook(Client& client, const json::value& input, const Invocation& invocation)
      : client_(client),
        input_(input),
        event_(optional_text(member(input, "hook_event_name"))
                   .value_or(std::string(invocation.event))),
        session_(client, "codex", input, field("agent_id")) {}

  void run() {
    if (event_ == "SessionStart") return session_start();
    if (event_ == "UserPromptSubmit") return message();
    if (event_ == "PostToolUse") return tool_used();
    if (event_ == "PreCompact") return compacting();
    if (event_ == "PostCompact") return compacted();
    if (event_ == "Stop" || event_ == "SubagentStop") return stopped();
  }

 private:
  [[nodiscard]] std::string_view field(const char* key) const {
    return text_of(member(input_, key));
  }

  void session_start() {
    const std::string_view source = field("source");
    session_.look_up(true);
    catch_up();
    if (source == "resume") session_.report<ReportResumed>();
    if (source == "fork") follow_fork();
    // It comes with the next prompt, which may be after a resume, and may then come again.
    const bool unreported = source == "compact" && !session_.mark.compaction;
    print(unreported ? session_.report<ReportCompacted>() : session_.report<TakePending>());
  }

  void message() {
    session_.look_up(true);
    session_.apply(codex_policy(session_.ref.directory.value_or("/")));
    catch_up();
    for (const std::string& name : mentioned_skills(field("prompt")))
      session_.report<ReportSkillLoaded>({.name = name});
    print(session_.report<ReportMessage>());
  }

  /// For a subagent, this is also the first chance to inject after a compaction.
  void tool_used() {
    session_.look_up(false);
    catch_up();
    session_.report_reads(field("tool_name"), member(input_, "tool_input"), field("cwd"));
    print(session_.report<TakePending>());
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
      for (const Kind kind : {Kind::bootstrap, Kind::catalog})
        inherited.present.push_back({.kind = kind});
      session_.adopt(inherited);
    } catch (const RpcError&) {
      return;  // Its source is older than Reprise.
    }
  }

  std::optional<Findings::Boundary> catch_up() {
    const char* path = event_ == "SubagentStop" ? "agent_transcript_path" : "transcript_path";
    const auto findings =
        session_.read(field(path), [&](const json::value& row, std::int64_t start,
                                       Findings& found) { read_row(row, start, found); });
    if (!findings) return std::nullopt;
    session_.report_usage(*findings);
    if (!session_.first_reading) session_.confirm(*findings);
    return findings->boundary;
  }

  void read_row(const json::value& row, std::int64_t start, Findings& findings) {
    const std::string_view type = text_of(member(row, "type"));
    const json::value& payload = member(row, "payload");
    if (type == "session_meta") forked_from_ = optional_text(member(payload, "forked_from_id"));
    if (type == "token_usage_record")
      add_codex_usage(member(payload, "usage"), member(payload, "thread_token_usage"), findings);
    if (member(payload, "type") == "token_count") {
      const json::value& info = member(payload, "info");
      add_codex_usage(member(info, "last_token_usage"), member(info, "total_token_usage"),
                      findings);
      if (const std::int64_t window = count_of(member(info, "model_context_window")))
        session_.ref.context_window = window;
    }
    if (type == "compacted") {
      findings.add_boundary(std::to_string(start), start);
      if (findings.boundary) findings.boundary->summary = optional_text(member(payload, "message"));
    }
    if (type != "response_item" || member(payload, "role") != "developer") return;
    for (const json::value& block : elements_of(member(payload, "content")))
      findings.add_injected(text_of(member(block, "text")));
  }

  void print(const std::optional<Replay>& replay) const { print_context(event_, joined(replay)); }

  Client& client_;
  const json::value& input_;
  std::string event_;
  HookSession session_;
  std::optional<std::string> forked_from_;
};

}  // namespace

void codex(Client& client, const Invocation& invocation) {
  const json::value input = parse_json(read_input());
  CodexHook(client, input, invocation).run();
}

}  // namespace reprise::hook
