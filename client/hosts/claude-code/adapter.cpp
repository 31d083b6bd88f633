// The adapter for Claude Code. docs/claude-code.md has what it restores by itself, and its caps.
#include <algorithm>
#include <chrono>
#include <functional>
#include <iterator>
#include <utility>

#include <fmt/core.h>

#include "base/text/digest.hpp"
#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "client/hook/driver.hpp"
#include "client/hook/transcript.hpp"
#include "client/hosts/claude-code/caller.hpp"
#include "client/hosts/claude-code/host.hpp"
#include "client/hosts/claude-code/thread.hpp"
#include "client/hosts/claude-code/transcript.hpp"

namespace reprise::hosts::claude_code {
namespace {

class ClaudeCode final : public DriverWith<Bookmark> {
 public:
  ClaudeCode(const Hook& given, const HookInput& parsed)
      : DriverWith(given, parsed, profile, parsed.field("agent_id")) {}

 private:
  Output handle_event() override {
    const std::string_view event = input.event;
    if (event == "SessionStart") return session_start();
    if (event == "UserPromptSubmit" || event == "SubagentStart") return message();
    if (event == "PostToolBatch") return tools_done();
    if (event == "PreCompact") return compacting();
    if (event == "UserPromptExpansion") command_typed();
    if (event == "PreToolUse") mcp_tool_called();
    if (event == "PostToolUse" || event == "PostToolUseFailure") tool_used();
    if (event == "PostCompact") summary();
    if (event == "Stop") turn_ended([this] { await_prompt(); });
    if (event == "SubagentStop" || event == "SessionEnd") turn_ended();
    return {};
  }

  /// Twelve of these run at once, and each takes one part. The first does all else.
  Output session_start() {
    const std::optional<std::int64_t> part = hook.event.part;
    const std::string_view source = input.field("source");
    const bool continues = source == "resume" || source == "fork";
    if (continues && part > 1) return {};
    look_up(Patience::payload);
    apply_policy();
    if (source == "compact") return compacted(part);
    if (!continues) return in_turn(report<ReportMessage>({.key = "start"}, one_part));
    // A fork's context is a copy, and its transcript does not exist yet.
    if (source == "fork") {
      mark.forked_at = hook.event.time;
      if (const std::optional<std::string> id = source_of_fork()) inherit_from(*id, std::nullopt);
    }
    catch_up();
    mark.recent.reset();
    report<ReportResumed>();
    return {};
  }

  /// The event does not name the source, but it has the size of that session's context.
  [[nodiscard]] std::optional<std::string> source_of_fork() const {
    const std::int64_t tokens = count_of(member(input.value, "context_tokens"));
    if (tokens == 0) return std::nullopt;
    for (const SessionInfo& other : latest_in_project()) {
      const auto place = decode<DriverBookmark>(other.bookmark.value_or(json::object()));
      const std::optional<std::int64_t> unreported =
          context_tokens_in(hook.files, place.transcript.value_or(""), place.offset.value_or(0));
      if (tokens == unreported.value_or(other.usage.context_tokens.value_or(0))) return other.id;
    }
    return std::nullopt;
  }

  Output compacted(std::optional<std::int64_t> part) {
    mark.compacted_at = hook.event.time;
    if (spares_a_part()) {
      mark.is_partial = true;
      mark.kept_from = 0;
      save_bookmark();
      return {};
    }
    mark.kept_from = mark.answer_from.value_or(position.offset.value_or(0));
    std::vector<ContextItem> kept = mark.recent.value_or(RecentFiles()).restored(hook.files);
    const Findings tail = reader_.read_again({*mark.kept_from});
    std::ranges::move(tail.with_held(tail.given), std::back_inserter(kept));
    return in_turn(or_apology(
        report<ReportCompacted>({.kept = std::move(kept)}, {.part = part, .next_part = !part})));
  }

  /// The output of one of the hooks that each add a part of a replay.
  [[nodiscard]] Output in_turn(const std::optional<Replay>& replay) const {
    Output output = input.adding(replay);
    if (replay && hook.event.part && !replay->injections.empty()) {
      output.part = {digest(fmt::format("{} {}", ref.id, replay->epoch)),
                     replay->injections.front().part.value_or(1)};
    }
    return output;
  }

  /// After a very short turn, its prompt is not on the disk yet.
  void await_prompt() {
    wait_until(5, [&] {
      catch_up();
      return !mark.awaited;
    });
  }

  /// Recall must know of a rewind, which shows only in the rows of the prompt after it.
  void mcp_tool_called() {
    claim_mcp_call(Claim::take);
    if (!input.field("tool_name").ends_with("_recall")) return;
    look_up(Patience::usual);
    await_prompt();
    save_bookmark();
  }

  /// For "summarize from here" and "up to here". No request follows those before the next prompt,
  /// by when the transcript says what was spared.
  bool spares_a_part() {
    if (!mark.asked_at) return false;
    std::optional<bool> is_partial;
    wait_until(8, [&] {
      is_partial = is_partial_summary(hook.files, transcript(), *mark.asked_at);
      return is_partial.has_value();
    });
    return is_partial == true;
  }

  /// The host writes its files about 100 ms late.
  void wait_until(int most_pauses, const std::function<bool()>& is_written) {
    using namespace std::chrono_literals;
    while (!is_written() && most_pauses-- > 0 && hook.daemon.pause(25ms)) {
    }
  }

  void command_typed() {
    look_up(Patience::usual);
    await_skill(input.field("command_name"));
    save_bookmark();
  }

  void await_skill(std::string_view name) {
    constexpr std::size_t most_awaited = 64;
    auto& names = mark.awaited_skills ? *mark.awaited_skills : mark.awaited_skills.emplace();
    if (names.size() < most_awaited) add_once(names, std::string(name));
  }

  Output message() {
    look_up(Patience::payload);
    apply_policy();
    wait_until(20, [&] {
      catch_up();
      return mark.is_partial != true;
    });
    mark.awaited = optional_text(member(input.value, "prompt_id"));
    if (awaits_copy() && !(known && known->setup_complete)) return {};
    return input.adding(report_prompt(one_part));
  }

  void tool_used() {
    const std::string_view tool = input.field("tool_name");
    const json::value& response = member(input.value, "tool_response");
    if (member(response, "success") == false) return;
    ToolCall call = tool_call(has_failed());
    call.job = optional_text(member(response, "backgroundTaskId"));
    if (call.job) call.failed.reset();
    if (std::string_view error = input.field("error"); !error.empty()) {
      if (error.starts_with("Exit code ")) call.exit = count_after(take_line(error), "code ");
      call.error = output_to_report(error);
    }
    const auto argument = [&](const char* key) {
      return optional_text(member(call.arguments, key));
    };
    if (tool != "TaskCreate" && tool != "TaskUpdate") {
      tool_finished(call);
      if (tool == "Read" && !hook.files.exists(transcript()))
        report_result(tool, call.arguments,
                      std::string(text_of(member(response, "file", "content"))));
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
    const auto calls = elements_of(member(input.value, "tool_calls"));
    for (const json::value& call : calls) {
      claim_mcp_call(Claim::release, call);
      mark.awaited = optional_text(member(call, "tool_use_id"));
      if (text_of(member(call, "tool_response")).starts_with("Launching skill"))
        await_skill(text_of(member(call, "tool_input", "skill")));
    }
    catch_up();
    turn_goes_on();
    for (const json::value& call : lacks_transcript() ? calls : calls.first(0)) {
      report_result(text_of(member(call, "tool_name")), member(call, "tool_input"),
                    text_of_blocks(member(call, "tool_response")));
    }
    return input.adding(report<TakePending>({}, one_part));
  }

  /// What it prints goes to the summarizer.
  Output compacting() {
    look_up(Patience::payload);
    const bool is_manual = input.field("trigger") == "manual";
    wait_until(is_manual ? 8 : 40, [&] {
      catch_up();
      return !awaits_copy() && !mark.awaited;
    });
    // With --no-session-persistence, only the names of loads are known.
    for (std::string& name :
         std::exchange(mark.awaited_skills, {}).value_or(std::vector<std::string>())) {
      if (lacks_transcript())
        report<ReportSkillLoaded>({.name = std::move(name), .uncaptured = true});
    }
    mark.awaited.reset();
    mark.asked_at = is_manual ? std::optional(hook.event.time) : std::nullopt;
    if (is_manual) report<ReportActivity>({.turn_ended = hook.event.time});
    if (!is_manual) turn_goes_on();
    report<ReportCompacting>();
    return {guidance()};
  }

  void summary() {
    look_up(Patience::usual);
    const std::optional<std::string> text = optional_text(member(input.value, "compact_summary"));
    if (text && mark.is_partial != true)
      hook.daemon.report<ReportSummary>({.session = ref, .text = *text});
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
    if (std::optional<std::string> tool = recall_tool_in(row)) ref.recall_tool = std::move(tool);
    has_answer_ = has_answer_ || member(row, "type") == "assistant";
    if (ref.parent || member(row, "isSidechain") != true) reader_.read(row, start, findings);
  }

  void report_context(Findings& findings) override {
    // A fork's file begins with some rows of bookkeeping, which may be there before the copy is.
    if (mark.forked_at && first_reading && !has_answer_ && !findings.boundary) {
      position.transcript.reset();
      mark = {.forked_at = mark.forked_at};
      return;
    }
    if (mark.forked_at && first_reading && reader_.source &&
        inherit_from(*reader_.source, reader_.copied_until))
      return report_given(findings);
    if (has_earlier_history()) {
      for (const ContextItem& item : findings.present) {
        if (item.host_restores == true) findings.given.push_back(item);
      }
    }
    report_given(findings);
    if (has_earlier_history() && (findings.boundary || !findings.present.empty())) {
      adopt(findings);
    } else if (mark.is_partial == true && findings.boundary) {
      partly_compacted(findings, *findings.boundary);
    } else {
      confirm(findings);
    }
  }

  void partly_compacted(const Findings& findings, const Findings::Boundary& boundary) {
    mark.is_partial.reset();
    position.offset = boundary.offset;  // To confirm it by.
    std::vector<ContextItem> kept = findings.present;
    std::erase_if(kept, [](const ContextItem& item) { return item.cut_at.has_value(); });
    report<ReportCompacted>({.kept = findings.with_held(std::move(kept))},
                            {.deliver = false, .at = boundary.time});
    if (boundary.summary) report<ReportSummary>({.text = *boundary.summary});
  }

  static inline const Delivery one_part{.next_part = true};

  TranscriptReader reader_{hook.files, transcript(), mark, reads, hook.event.variables};
  bool has_answer_ = false;
};

Output run(const Hook& hook) {
  const HookInput input(hook.event);
  return is_foreign_call(input) ? Output() : ClaudeCode(hook, input).run();
}

}  // namespace

constexpr Adapter adapter{.profile = &profile, .run = run};

}  // namespace reprise::hosts::claude_code
