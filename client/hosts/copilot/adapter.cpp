// The adapter for Copilot CLI. It compacts in the background, and runs no hook between the end of
// that and the next request. But it keeps all that comes after `preCompact`. So the replay goes out
// with the first hook after that one, and is taken back if the transcript shows a failure.
//
// There is no `sessionStart` hook. Copilot does not wait for it, so it would race the first
// prompt's for the cursor. A resume is read from the transcript.
#include <algorithm>
#include <functional>
#include <utility>

#include <fmt/core.h>

#include "client/hook/session.hpp"
#include "client/hosts/copilot/host.hpp"
#include "client/hosts/copilot/input.hpp"
#include "client/hosts/copilot/reader.hpp"
#include "client/hosts/copilot/rows.hpp"

namespace reprise::hosts::copilot {
namespace {

struct Notes {
  /// When a compaction was announced, until a hook has read the rows up to its own.
  std::optional<Timestamp> announced;
  std::optional<std::string> reported;  ///< The last compaction that was taken for done.
  std::optional<std::string> given_up;  ///< The last one that was taken for cancelled.
  /// Copilot has rebuilt its context from the transcript, which drops what `preToolUse` added.
  std::optional<bool> is_rebuilt;
  std::optional<bool> has_added_to_call;  ///< By `preToolUse`, since the context was last rebuilt.
  std::optional<std::string> line;        ///< For the user, once the compaction has succeeded.
};
BOOST_DESCRIBE_STRUCT(Notes, (),
                      (announced, reported, given_up, is_rebuilt, has_added_to_call, line))

bool is_among(const Events& kept, const Injection& injection) {
  return std::ranges::any_of(kept, [&](const Event& each) {
    if (const auto* added = each.as<event::Injected>())
      return added->text.find(injection.text) != std::string::npos;
    const auto* skill = each.as<event::Instructions>();
    return skill != nullptr && injection.kind == Kind::skill && skill->name == injection.name;
  });
}

class Copilot final : public HookSessionWith<Notes> {
 public:
  Copilot(const Hook& given, const HookInput& parsed)
      : HookSessionWith(given, parsed, profile, parsed.field("agent_id")) {}

 private:
  Output handle_event() override {
    const std::string_view event = input.event;
    if (event == "UserPromptTransformed") return prompt();
    if (event == "PreToolUse") return before_tool();
    if (event == "PreCompact") compacting();
    if (event == "AgentStop" || event == "SessionEnd") stopped();
    const std::optional<std::string> line = event == "AgentStop" ? due_line() : std::nullopt;
    auto only_line =
        send(event == "AgentStop" ? Take::line : Take::nothing).value_or(ReportEvents::Result());
    add_line(only_line, line);
    return answer(only_line, "", "");
  }

  Output prompt() {
    open(Patience::payload);
    apply_policy();
    read_on();
    const bool may_be_resumed = hook.files.exists(transcript()) && may_lose_by_resume();
    if (may_be_resumed || notes.announced) wait_for_own_row();
    take_attempt_for_done();
    const bool is_typed = !input.field("prompt").starts_with("<system_notification>");
    add(event::PromptSubmitted{is_typed ? std::optional(input.prompt()) : std::nullopt});
    const std::string_view sent = input.field("transformedPrompt");
    if (sent.empty() || other_prompt_hook(directory(), hook.event.variables, hook.files)) {
      send();
      return {};
    }
    const std::optional<Replay> replay = take_replay();
    const std::string text = joined(replay);
    return answer(
        replay, "modifiedTransformedPrompt",
        text.empty() ? text : fmt::format("{}{}{}{}", sent, reminder_start, text, reminder_end));
  }

  Output before_tool() {
    open(Patience::usual);
    read_on();
    if (notes.announced) wait_for_rows([this] { return state_.last_hook > notes.announced; });
    take_attempt_for_done();
    claim_mcp_call(Claim::take, input.value);
    std::vector<Rule> rules = matching_rules();
    Replay replay = take_replay().value_or(Replay());
    const std::optional<Hold> hold = guard(std::move(rules));
    if (!hold) return answer(replay, "additionalContext", joined(replay));
    add_line(replay, hold->line);
    json::object denial{{"permissionDecision", "deny"}, {"permissionDecisionReason", hold->reason}};
    if (!replay.injections.empty()) denial["additionalContext"] = joined(replay);
    return {answer(replay, "", "").text + serialize_json(denial) + '\n'};
  }

  static void add_line(Replay& replay, const std::optional<std::string>& line) {
    if (line)
      replay.announcement = replay.announcement ? *replay.announcement + ' ' + *line : *line;
  }

  void compacting() {
    open(Patience::payload);
    read_on();
    notes.announced = time();
    add(event::CompactionBegan(), std::to_string(time()));
  }

  /// The transcript says how a turn has ended. Copilot drops a summary that is not ready when the
  /// session ends, and says so only after this hook.
  void stopped() {
    open(Patience::usual);
    if (!is_known()) return;
    read_on();
    if (input.event == "AgentStop" || state_.attempt || notes.announced) wait_for_own_row();
    if (input.event != "SessionEnd" || !state_.attempt || !has_read_all()) return;
    notes.given_up = state_.attempt;
    add(event::CompactionFailed{"the host ended before its summary was ready"}, state_.attempt);
  }

  void take_attempt_for_done() {
    // Each attempt would add a replay to a context that is too full already.
    constexpr std::int64_t most_failures = 2;
    if (!has_read_all()) return;
    const std::optional<Timestamp> began = std::exchange(notes.announced, std::nullopt);
    if (!state_.attempt || state_.attempt == notes.reported || state_.failures >= most_failures)
      return;
    notes.reported = state_.attempt;
    has_compacted_ = true;
    add(event::CompactionEnded{kept(TranscriptReader::Context::living)}, state_.attempt, began);
  }

  /// What is owed, and whatever else this epoch has issued that a rebuilt context lacks.
  std::optional<Replay> take_replay() {
    const bool is_rebuilt = has_read_all() && std::exchange(notes.is_rebuilt, {}) == true;
    if (is_rebuilt) notes.has_added_to_call.reset();
    if (input.event == "PreToolUse" && (is_rebuilt || known.is_owed))
      notes.has_added_to_call = true;
    std::optional<std::string> line = due_line();
    std::optional<Replay> replay = send(is_rebuilt ? Take::context : Take::owed);
    if (!replay && (has_compacted_ || is_compacting(reader_.record)))
      return or_failure_notice(std::nullopt);
    if (replay && is_rebuilt && !replay->injections.empty()) {
      const Events held = kept(TranscriptReader::Context::rebuilt);
      std::erase_if(replay->injections, [&](const Injection& it) { return is_among(held, it); });
    }
    if (replay && replay->announcement && state_.attempt) {
      notes.line = std::exchange(replay->announcement, std::nullopt);
      send();
    }
    if (replay && !replay->announcement) replay->announcement = std::move(line);
    return replay;
  }

  std::optional<std::string> due_line() {
    const bool is_pending = state_.attempt && state_.attempt == notes.reported && !has_compacted_;
    return is_pending || !has_read_all() ? std::nullopt : std::exchange(notes.line, std::nullopt);
  }

  /// Copilot shows a line of type `progress` to the user, and takes the rest as the answer.
  [[nodiscard]] static Output answer(const std::optional<Replay>& replay, std::string_view key,
                                     const std::string& text) {
    Output output;
    if (replay && replay->announcement) {
      const json::object line{{"type", "progress"}, {"message", *replay->announcement}};
      output.text = serialize_json(line) + '\n';
    }
    if (!text.empty()) output.text += serialize_json(json::object{{key, text}}) + '\n';
    return output;
  }

  /// Whether a rebuilt context may lack something. If not, no prompt need wait to learn of a
  /// resume.
  [[nodiscard]] bool may_lose_by_resume() const {
    return !is_known() || known.epoch > 0 || notes.has_added_to_call == true;
  }

  /// Copilot writes a row as it starts a hook.
  void wait_for_own_row() {
    wait_for_rows([this] { return state_.last_hook >= time(); });
  }

  /// Copilot writes its rows in batches, a tenth of a second after the last one.
  void wait_for_rows(const std::function<bool()>& is_written) {
    constexpr int most_pauses = 32;
    if (!has_read_all() || is_written()) return;
    hook.daemon.expect_payload();
    read_until(most_pauses, is_written);
  }

  void before_reading() override {
    if (known.cursor && !cursor.notes) take_over_bookmark(*known.cursor);
    if (ref.parent) return;
    if (std::optional<TranscriptReader::Remainder> left = reader_.follow_rewind()) {
      add(std::move(left->rewound));
      cursor.offset = left->offset;
      notes = {.is_rebuilt = true};
    }
    if (cursor.offset.value_or(0) > 0 || known.setup_complete || state_.copy_end) return;
    if (std::optional<Origin> origin = origin_of(reader_.record)) {
      state_.copy_end = origin->copy_end;
      add(std::move(origin->forked));
    }
  }

  /// Release 0.2.0 had the notes beside the offset, and knew a compaction by its time.
  void take_over_bookmark(const json::value& bookmark) {
    notes = decode<Notes>(bookmark);
    cursor.notes = json::object();
    const json::value& attempt = member(bookmark, "attempt");
    if (attempt.is_object()) state_.attempt = serialize_json(member(attempt, "began"));
    if (member(attempt, "is_reported") == true) notes.reported = state_.attempt;
  }

  void on_read(Event& event) override {
    if (auto* usage = std::get_if<event::Usage>(&event.what)) {
      if (state_.attempt && state_.attempt == notes.reported)
        usage->request.before_compaction = true;
    } else if (event.as<event::CompactionBegan>() != nullptr) {
      notes.announced = state_.last_hook;
    } else if (event.as<event::CompactionFailed>() != nullptr) {
      notes.announced.reset();
      notes.line.reset();
    } else if (event.as<event::CompactionEnded>() != nullptr) {
      notes.announced.reset();
      has_compacted_ = has_compacted_ || event.id != notes.reported;
      if (event.id && event.id == notes.given_up) event.id->append(" after all");
    } else if (event.as<event::Resumed>() != nullptr && may_lose_by_resume()) {
      notes.is_rebuilt = true;
    }
  }

  Events kept(TranscriptReader::Context context) {
    return reader_.kept_at(cursor.offset.value_or(0), context);
  }

  [[nodiscard]] SkillPolicy read_policy() const override {
    return policy(hook.event.variables, hook.files);
  }

  [[nodiscard]] fs::path transcript() const override { return input.field("transcript_path"); }

  Reader& reader() override { return reader_; }

  /// When Copilot says that this event happened.
  [[nodiscard]] Timestamp time() const {
    const std::int64_t* stamp = member(input.value, "timestamp").if_int64();
    return stamp != nullptr && *stamp > 0 ? *stamp : hook.event.time;
  }

  TranscriptReader reader_{record_at(transcript())};
  ReaderState& state_ = reader_.state;
  bool has_compacted_ = false;  ///< This hook has reported a compaction.
};

Output run(const Hook& hook) {
  HookInput input(hook.event);
  // Only Copilot's own input has `sessionId`.
  if (hook.event.name != catch_up_event || !input.field("sessionId").empty()) {
    if (is_foreign_call(input)) return {};
    translate(input, hook.event.variables);
  }
  // A subagent's own subagent does not say whose transcript it is in. A session has its folder
  // before it has a transcript.
  const fs::path transcript = input.field("transcript_path");
  if (!input.field("agent_id").empty() && !hook.files.exists(transcript) &&
      !hook.files.exists(transcript.parent_path()))
    return {};
  return run_with_subagents<Copilot>(hook, input);
}

}  // namespace

constexpr Adapter adapter{.profile = &profile, .run = run};

}  // namespace reprise::hosts::copilot
