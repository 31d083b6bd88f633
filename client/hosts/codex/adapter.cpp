// The adapter for Codex. It keeps no skill through a compaction, and has no tool that loads one.
#include "client/hook/driver.hpp"
#include "client/hosts/codex/host.hpp"
#include "client/hosts/codex/transcript.hpp"
#include "proto/text/lists.hpp"

namespace reprise::hosts::codex {
namespace {

struct Bookmark {
  /// The key of the latest compaction, once it has been reported.
  std::optional<std::string> compaction;
};
BOOST_DESCRIBE_STRUCT(Bookmark, (), (compaction))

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

class Codex final : DriverWith<Bookmark> {
 public:
  Codex(const Hook& given, const HookInput& parsed)
      : DriverWith(given, parsed, profile, parsed.field("agent_id")) {}

  Output run() {
    const std::string_view event = input.event;
    if (event == "SessionStart") return session_start();
    if (event == "UserPromptSubmit") return message();
    if (event == "PostToolUse") return tool_used();
    if (event == "PreToolUse") claim_mcp_call(Claim::take);
    if (event == "PreCompact") compacting();
    if (event == "PostCompact") compacted();
    if (event == "Stop" || event == "SubagentStop") turn_ended();
    return {};
  }

 private:
  Output session_start() {
    const std::string_view source = input.field("source");
    look_up(Patience::payload);
    catch_up();
    if (source == "resume") report<ReportResumed>();
    // A fork's transcript has no history, only the id of its source, whose context it begins with.
    if (source == "fork" && reader_.forked_from)
      report<ReportForked>({.source = *reader_.forked_from});
    // This event comes with the next prompt, which may be after a resume, and may then come again.
    const bool unreported = source == "compact" && !mark.compaction;
    return input.adding(unreported ? report<ReportCompacted>() : report<TakePending>());
  }

  Output message() {
    look_up(Patience::payload);
    apply_policy();
    catch_up();
    for (const std::string& name : mentioned_skills(input.field("prompt")))
      report<ReportSkillLoaded>({.name = name, .by_mention = true});
    return input.adding(report<ReportMessage>({.text = input.prompt()}));
  }

  /// For a subagent, this is also the first chance to inject after a compaction.
  Output tool_used() {
    look_up(Patience::usual);
    catch_up();
    position.mcp_call.reset();
    // The event has no exit status; Codex writes that only to the transcript. Its folder also has
    // the skills of its plugins, which only it searches.
    tool_finished(tool_call(std::nullopt), locate(profile.folder, hook.event.variables));
    return input.adding(report<TakePending>());
  }

  void compacting() {
    look_up(Patience::payload);
    catch_up();
    mark.compaction.reset();
    report<ReportCompacting>();
  }

  void compacted() {
    look_up(Patience::payload);
    catch_up();
    mark.compaction = boundary_ ? boundary_->key : "unread";
    report<ReportCompacted>({}, {.deliver = false});
    if (boundary_ && boundary_->summary) report<ReportSummary>({.text = *boundary_->summary});
  }

  [[nodiscard]] SkillPolicy read_policy() const override {
    return policy(directory(), hook.event.variables, hook.files);
  }

  [[nodiscard]] fs::path transcript() const override {
    return input.field(input.event == "SubagentStop" ? "agent_transcript_path" : "transcript_path");
  }

  void read_row(const json::value& row, std::int64_t start, Findings& findings) override {
    if (start == findings.from) reader_ = {directory(), home(), !position.transcript};
    reader_.read(row, start, findings);
  }

  void report_context(Findings& findings) override {
    if (reader_.context_window) ref.context_window = reader_.context_window;
    boundary_ = findings.boundary;
    if (has_earlier_history() && !findings.loaded.empty()) {
      adopt(findings);
    } else if (!first_reading) {
      confirm(findings);
    }
  }

  TranscriptReader reader_;
  std::optional<Findings::Boundary> boundary_;  ///< The latest compaction among the new rows.
};

Output run(const Hook& hook) {
  const HookInput input(hook.event);
  return Codex(hook, input).run();
}

}  // namespace

constexpr Adapter adapter{.profile = &profile, .run = run};

}  // namespace reprise::hosts::codex
