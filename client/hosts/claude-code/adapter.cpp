// The adapter for Claude Code. docs/claude-code.md has what it restores by itself, and its caps.
#include <chrono>

#include <fmt/core.h>

#include "client/hook/driver.hpp"
#include "client/hosts/claude-code/host.hpp"
#include "client/hosts/claude-code/transcript.hpp"

namespace reprise::hosts::claude_code {
namespace {

class ClaudeCode final : DriverWith<Bookmark> {
 public:
  ClaudeCode(const Hook& given, const HookInput& parsed)
      : DriverWith(given, parsed, profile, parsed.field("agent_id")) {}

  Output run() {
    const std::string_view event = input.event;
    if (event == "SessionStart") return session_start();
    if (event == "UserPromptSubmit" || event == "SubagentStart") return message();
    if (event == "PostToolBatch") return tools_done();
    if (event == "UserPromptExpansion")
      report<ReportSkillLoaded>({.name = std::string(input.field("command_name"))});
    if (event == "PreToolUse") claim_mcp_call(Claim::take);
    if (event == "PostToolUse" || event == "PostToolUseFailure") tool_used();
    if (event == "PreCompact") compacting();
    if (event == "PostCompact") summary();
    if (is_stop()) turn_ended();
    return {};
  }

 private:
  [[nodiscard]] bool is_stop() const {
    return input.event == "Stop" || input.event == "SubagentStop" || input.event == "SessionEnd";
  }

  /// Twelve of these run at once, and each takes one part. The first does all else.
  Output session_start() {
    const std::optional<std::int64_t> part = hook.event.part;
    const std::string_view source = input.field("source");
    const bool continues = source == "resume" || source == "fork";
    if (continues && part > 1) return {};
    look_up(Patience::payload);
    apply_policy();
    if (source == "compact") {
      mark.compacted_at = hook.event.time;
      std::vector<ContextItem> kept;
      for (const std::string& name : mark.just_loaded.value_or(std::vector<std::string>()))
        kept.push_back({.name = name});
      return input.adding(
          report<ReportCompacted>({.kept = kept}, {.part = part, .next_part = !part}));
    }
    if (!continues) return input.adding(report<ReportMessage>({.key = "start"}, one_part));
    // A fork's context is a copy, and its transcript does not exist yet.
    if (source == "fork") mark.forked_at = hook.event.time;
    catch_up();
    report<ReportResumed>();
    return {};
  }

  Output message() {
    look_up(Patience::payload);
    apply_policy();
    catch_up();
    mark.just_loaded.reset();
    if (awaits_copy()) return {};
    return input.adding(report<ReportMessage>({.text = input.prompt()}, one_part));
  }

  void tool_used() {
    const std::string_view tool = input.field("tool_name");
    const json::value& response = member(input.value, "tool_response");
    if (member(response, "success") == false || member(response, "status") == "forked") return;
    const ToolCall call = tool_call(has_failed());
    const auto argument = [&](const char* key) {
      return optional_text(member(call.arguments, key));
    };
    if (tool == "Skill") {
      report<ReportSkillLoaded>({.name = argument("skill").value_or(""), .key = call.id});
    } else if (tool != "TaskCreate" && tool != "TaskUpdate") {
      tool_finished(call);
    } else if (call.failed != true) {
      const Todo change =
          tool == "TaskCreate"
              ? Todo{argument("subject"), "pending", optional_text(member(response, "task", "id"))}
              : Todo{argument("subject"), argument("status"), argument("taskId")};
      report<ReportActivity>({.todo_changes = {{change}}, .key = call.id});
    }
  }

  [[nodiscard]] std::optional<bool> has_failed() const {
    if (input.event == "PostToolUseFailure") return true;
    const json::value& response = member(input.value, "tool_response");
    if (!response.is_object()) return std::nullopt;
    return !member(response, "error").is_null() || member(response, "interrupted") == true;
  }

  Output tools_done() {
    look_up(Patience::usual);
    catch_up();
    position.mcp_call.reset();
    // A compaction keeps the last turn. Loading a skill that is there already adds no text to it.
    std::vector<std::string>& just_loaded = mark.just_loaded.emplace();
    for (const json::value& call : elements_of(member(input.value, "tool_calls"))) {
      if (member(call, "tool_name") == "Skill" &&
          text_of(member(call, "tool_response")).starts_with("Launching")) {
        just_loaded.emplace_back(text_of(member(call, "tool_input", "skill")));
      }
    }
    return input.adding(report<TakePending>({}, one_part));
  }

  /// It prints nothing, as that would go to the summarizer.
  void compacting() {
    using namespace std::chrono_literals;
    look_up(Patience::payload);
    catch_up();
    for (int pauses = 0; pauses < 20 && awaits_copy() && hook.daemon.pause(25ms); ++pauses)
      catch_up();
    report<ReportCompacting>();
  }

  void summary() {
    if (const auto text = optional_text(member(input.value, "compact_summary")))
      report<ReportSummary>({.text = *text});
  }

  /// Only its copy of the history tells what a fork has loaded, and that is written a moment late.
  [[nodiscard]] bool awaits_copy() const { return mark.forked_at && !position.transcript; }

  [[nodiscard]] SkillPolicy read_policy() const override {
    return policy(directory(), hook.event.variables, hook.files);
  }

  [[nodiscard]] fs::path transcript() const override {
    fs::path file = input.field("transcript_path");
    const std::string_view agent = input.field("agent_id");
    if (agent.empty()) return file;
    return file.replace_extension() / "subagents" / fmt::format("agent-{}.jsonl", agent);
  }

  void read_row(const json::value& row, std::int64_t start, Findings& findings) override {
    has_answer_ = has_answer_ || member(row, "type") == "assistant";
    if (ref.parent || member(row, "isSidechain") != true)
      read_transcript_row(row, start, mark, findings);
  }

  void report_context(Findings& findings) override {
    if (is_stop()) mark.just_loaded.reset();
    // A fork's file begins with some rows of bookkeeping, which may be there before the copy is.
    if (mark.forked_at && first_reading && !has_answer_ && !findings.boundary) {
      position.transcript.reset();
    } else if (has_earlier_history() && (findings.boundary || !findings.present.empty())) {
      adopt(findings);
    } else {
      confirm(findings);
    }
  }

  static inline const Delivery one_part{.next_part = true};

  bool has_answer_ = false;
};

Output run(const Hook& hook) {
  const HookInput input(hook.event);
  return ClaudeCode(hook, input).run();
}

}  // namespace

constexpr Adapter adapter{.profile = &profile, .run = run};

}  // namespace reprise::hosts::claude_code
