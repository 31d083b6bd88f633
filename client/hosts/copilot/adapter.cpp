// The adapter for Copilot CLI. It compacts in the background, and runs no hook between the end of
// that and the next request. But it keeps all that comes after `preCompact`. So the replay goes out
// with the first hook after that one, and is taken back if the transcript shows a failure.
//
// There is no `sessionStart` hook. Copilot does not wait for it, so it would race the first
// prompt's for the bookmark. A resume is read from the transcript.
#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "client/hook/driver.hpp"
#include "client/hosts/copilot/host.hpp"
#include "client/hosts/copilot/input.hpp"
#include "client/hosts/copilot/rows.hpp"
#include "client/hosts/copilot/transcript.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::copilot {
namespace {

/// A compaction that `preCompact` has announced, and whose end has not been read yet.
struct Attempt {
  Timestamp began = 0;
  bool is_reported = false;  ///< As done, so that its replay could go out.

  [[nodiscard]] std::string key() const { return std::to_string(began); }
};
BOOST_DESCRIBE_STRUCT(Attempt, (), (began, is_reported))

/// The last row that was read. If it is no longer there, the user has rewound.
struct LastRow {
  std::int64_t start = 0;
  Timestamp time = 0;
};
BOOST_DESCRIBE_STRUCT(LastRow, (), (start, time))

struct Bookmark {
  std::optional<ReaderBookmark> reader;
  std::optional<LastRow> last_row;
  std::optional<Attempt> attempt;
  std::optional<std::int64_t> failures;  ///< Of the latest compactions, in a row, since a resume.
  /// Copilot has rebuilt its context from the transcript, which drops what `preToolUse` added.
  std::optional<bool> is_rebuilt;
  std::optional<bool> has_added_to_call;  ///< By `preToolUse`, since the context was last rebuilt.
};
BOOST_DESCRIBE_STRUCT(Bookmark, (),
                      (reader, last_row, attempt, failures, is_rebuilt, has_added_to_call))

class Copilot final : public DriverWith<Bookmark> {
 public:
  Copilot(const Hook& given, const HookInput& parsed)
      : DriverWith(given, parsed, profile, parsed.field("agent_id")) {}

 private:
  enum class Wait : std::uint8_t { no, for_this_hook };

  Output handle_event() override {
    const std::string_view event = input.event;
    if (event == "UserPromptTransformed") return message();
    if (event == "PreToolUse") return before_tool();
    if (event == "PreCompact") compacting();
    if (event == "AgentStop") turn_ended([this] { read_on(Wait::for_this_hook); });
    if (event == "SessionEnd") session_end();
    return {};
  }

  Output message() {
    look_up(Patience::payload);
    apply_policy();
    const bool may_be_resumed = position.transcript || hook.files.exists(transcript());
    prepare_replay(may_be_resumed && may_lose_by_resume() ? Wait::for_this_hook : Wait::no);
    const std::string_view prompt = input.field("transformedPrompt");
    const bool may_add =
        !prompt.empty() && !other_prompt_hook(directory(), hook.event.variables, hook.files);
    ReportMessage::Params params;
    if (!input.field("prompt").starts_with("<system_notification>")) params.text = input.prompt();
    const std::optional<Replay> replay =
        report<ReportMessage>(std::move(params), {.deliver = may_add});
    if (!may_add) return {};
    const std::string text = joined(with_dropped(replay));
    return answer(
        replay, "modifiedTransformedPrompt",
        text.empty() ? text : fmt::format("{}{}{}{}", prompt, reminder_start, text, reminder_end));
  }

  Output before_tool() {
    look_up(Patience::usual);
    prepare_replay(Wait::no);
    claim_mcp_call(Claim::take);
    const std::optional<Replay> replay = report<TakePending>();
    const std::string text = joined(with_dropped(replay));
    if (!text.empty()) {
      mark.has_added_to_call = true;
      save_bookmark();
    }
    return answer(replay, "additionalContext", text);
  }

  /// Copilot shows a line of type `progress` to the user, and takes the rest as the answer.
  [[nodiscard]] Output answer(std::optional<Replay> replay, std::string_view key,
                              const std::string& text) const {
    Output output;
    if (has_compacted_) replay = or_apology(std::move(replay));
    if (replay && replay->announcement) {
      const json::object line{{"type", "progress"}, {"message", *replay->announcement}};
      output.text = serialize_json(line) + '\n';
    }
    if (!text.empty()) output.text += serialize_json(json::object{{key, text}}) + '\n';
    return output;
  }

  void compacting() {
    look_up(Patience::payload);
    read_on(Wait::for_this_hook);
    if (!mark.attempt || mark.attempt->began != time()) mark.attempt = {.began = time()};
    report<ReportCompacting>({.key = std::to_string(time())});
  }

  /// Copilot drops a summary that is not ready, and says so only after this hook.
  void session_end() {
    look_up(Patience::usual);
    if (!known) return;
    read_on(mark.attempt ? Wait::for_this_hook : Wait::no);
    if (mark.attempt) fail("the host ended before its summary was ready");
    save_bookmark();
  }

  /// Reads on, and takes a compaction that is under way for done.
  void prepare_replay(Wait wait) {
    // Each attempt would add a replay to a context that is too full already.
    constexpr std::int64_t most_failures = 2;
    const auto is_due = [this] {
      return mark.attempt && !mark.attempt->is_reported &&
             mark.failures.value_or(0) < most_failures;
    };
    read_on(is_due() ? Wait::for_this_hook : wait);
    if (is_due()) report_attempt();
  }

  void report_attempt() {
    if (!mark.attempt || std::exchange(mark.attempt->is_reported, true)) return;
    compacted(mark.attempt->key(), mark.attempt->began);
  }

  void compacted(const std::string& key, Timestamp began) {
    has_compacted_ = true;
    hook.daemon.expect_payload();
    Kept kept = history().kept();
    std::vector<ContextItem> items = std::move(kept.later_skills);
    if (kept.skill) items.push_back(std::move(*kept.skill));
    items.insert(items.end(), kept.words.begin(), kept.words.end());
    hook.daemon.report<ReportCompacted>({.session = ref, .key = key, .kept = std::move(items)},
                                        {.deliver = false, .at = began});
  }

  void fail(const std::string& reason) {
    const Attempt attempt = std::exchange(mark.attempt, std::nullopt).value_or(Attempt());
    mark.failures = mark.failures.value_or(0) + 1;
    hook.daemon.report<ReportCompactionFailed>(
        {.session = ref, .reason = reason, .key = attempt.key(), .compaction_key = attempt.key()});
  }

  void follow(const Ending& ending) {
    const bool is_announced = mark.attempt && mark.attempt->began <= ending.time;
    if (ending.failure) {
      if (is_announced) fail(*ending.failure);
      return;
    }
    if (is_announced) {
      report_attempt();
      mark.attempt.reset();
    } else {
      compacted(ending.key, ending.time);
    }
    mark.failures.reset();
    if (!ending.summary.empty())
      hook.daemon.report<ReportSummary>(
          {.session = ref, .text = ending.summary, .key = ending.key});
  }

  /// Whether a rebuilt context may lack something. If not, no prompt need wait to learn of a
  /// resume.
  [[nodiscard]] bool may_lose_by_resume() const {
    return !known || known->epoch > 0 || mark.has_added_to_call == true;
  }

  /// `replay`, and whatever else this epoch has issued that a rebuilt context lacks.
  std::optional<Replay> with_dropped(const std::optional<Replay>& replay) {
    if (!replay || mark.is_rebuilt != true) return replay;
    const Kept kept = history().kept();
    owe_replaced_skill(kept);
    mark.is_rebuilt.reset();
    mark.has_added_to_call.reset();
    std::optional<Replay> all = report<TakeContext>();
    if (!all) return replay;
    std::erase_if(all->injections, [&](const Injection& each) {
      const auto has_text = [&](const std::string& prompt) {
        return prompt.find(each.text) != std::string::npos;
      };
      const auto is_it = [&](const std::optional<ContextItem>& skill) {
        return each.kind == Kind::skill && skill && skill->name == each.name;
      };
      return std::ranges::any_of(kept.later_prompts, has_text) ||
             std::ranges::any_of(kept.later_skills, is_it) || is_it(kept.skill_after_resume);
    });
    return all;
  }

  /// A rebuilt context may quote another skill than the living one did.
  void owe_replaced_skill(const Kept& kept) {
    if (!known || !kept.skill || !kept.skill_after_resume ||
        kept.skill->name == kept.skill_after_resume->name)
      return;
    std::vector<ContextItem> present = kept.later_skills;
    for (const std::string& name : known->loaded_skills) {
      if (name != kept.skill->name) present.push_back({.name = name, .seen_as = Channel::skill});
    }
    report<ReportObserved>({.present = std::move(present)});
  }

  void read_on(Wait wait) {
    if (wait == Wait::for_this_hook) wait_for_rows();
    if (!ref.parent) follow_rewind();
    catch_up();
  }

  /// Whether `line` is the row that Copilot writes as it starts this hook.
  [[nodiscard]] bool starts_this_hook(std::string_view line) const {
    if (type_of_line(line) != "hook.start") return false;
    if (input.event != "PreToolUse")
      return line.find(fmt::format("\"timestamp\":{}", time())) != std::string_view::npos;
    // That row lacks the input's time. Only the first call of a compaction waits for it.
    return is_of_hook(line, "preToolUse") && mark.attempt &&
           time_of_line(line) >= mark.attempt->began;
  }

  /// Copilot writes its rows in batches, a tenth of a second after the last one.
  void wait_for_rows() {
    constexpr std::chrono::milliseconds step{20};
    constexpr int most_steps = 40;
    constexpr std::int64_t end_of_file = std::int64_t{1} << 18U;
    ByteRange range{
        std::max<std::int64_t>(0, hook.files.size(transcript()).value_or(0) - end_of_file)};
    bool is_written = false;
    const auto look = [&](std::string_view line, std::int64_t) {
      is_written = is_written || starts_this_hook(line);
    };
    hook.daemon.expect_payload();
    for (int steps = 0; steps < most_steps; ++steps) {
      range.from = hook.files.read_lines(transcript(), range, look).value_or(0);
      if (is_written || !hook.daemon.pause(step)) return;
    }
  }

  void follow_rewind() {
    if (!mark.last_row || !hook.files.exists(transcript())) return;
    const LastRow last = *mark.last_row;
    bool is_there = false;
    static_cast<void>(read_rows(hook.files, transcript(), {last.start, last.start + 1},
                                [&](const json::value& row, std::int64_t start) {
                                  is_there = start == last.start && time_of(row) == last.time;
                                }));
    if (is_there) return;
    const Remainder left = history().remainder_up_to(last.time);
    Findings findings;
    findings.add_rewind(left.last_turn_ended, left.first_new_row.value_or(time()) - 1);
    report_given(findings);
    position.offset = left.end;
    position.backlog.reset();
    mark = {.is_rebuilt = true};
  }

  [[nodiscard]] SkillPolicy read_policy() const override {
    return policy(hook.event.variables, hook.files);
  }

  [[nodiscard]] fs::path transcript() const override { return input.field("transcript_path"); }

  void read_row(const json::value& row, std::int64_t start, Findings& findings) override {
    if (!mark.reader) mark.reader.emplace();
    TranscriptReader& reader =
        reader_ ? *reader_ : reader_.emplace(TranscriptReader{history(), reads, *mark.reader});
    if (const auto source = position.transcript ? std::nullopt : source_in(row, ref.id))
      take_over_copy(*source, reader, findings);
    reader.read(row, ref.directory.value_or("/"), findings);
    if (const std::optional<Timestamp> at = time_of(row)) mark.last_row = {start, *at};
  }

  /// The rows so far are a fork's copy of those of `source`.
  void take_over_copy(const std::string& source, TranscriptReader& reader, Findings& findings) {
    findings.usage.clear();
    const std::optional<SessionInfo> other = look_up_other(source);
    if (!other || !mark.last_row || !inherit_from(source, mark.last_row->time)) return;
    is_fork_ = true;
    findings = {.from = findings.from};
    reader.thread.edits.clear();
    // No hook of the source may have run since its last compaction.
    const auto unread = decode<Bookmark>(other->bookmark.value_or(json::object())).attempt;
    std::erase_if(reader.endings, [&](const Ending& each) {
      return !unread || unread->is_reported || each.time < unread->began;
    });
  }

  void report_context(Findings& findings) override {
    if (!reader_) return;
    TranscriptReader& reader = *reader_;
    if (reader.context_window) ref.context_window = reader.context_window;
    if (reader.model) ref.model = json::value(*reader.model);
    report_given(findings);
    for (ReportActivity::Params& edit : reader.thread.edits) {
      edit.session = ref;
      hook.daemon.report<ReportActivity>(edit);
    }
    if (reader.resumed) {
      if (may_lose_by_resume()) mark.is_rebuilt = true;
      hook.daemon.report<ReportResumed>({.session = ref, .key = reader.resumed});
    }
    if (has_earlier_history() && !is_fork_ && !findings.usage.empty())
      return take_over(reader, findings);
    for (const Ending& ending : reader.endings) follow(ending);
    if (reader.resumed) mark.failures.reset();
  }

  /// For a session that is older than its connection to Reprise.
  void take_over(const TranscriptReader& reader, Findings& findings) {
    for (const Ending& ending : reader.endings) {
      if (ending.failure) continue;
      findings.boundary = {.key = ending.key};
      std::erase_if(findings.present,
                    [&](const ContextItem& item) { return !item.at || item.at < ending.time; });
    }
    if (findings.boundary) {
      Kept kept = history().kept();
      findings.held = std::move(kept.words);
      if (kept.skill_after_resume) findings.present.push_back(*kept.skill_after_resume);
    }
    adopt(findings);
  }

  [[nodiscard]] History history() const {
    return {hook.files, transcript(), std::string(input.field("agent_id"))};
  }

  /// When Copilot says that this event happened.
  [[nodiscard]] Timestamp time() const {
    const std::int64_t* stamp = member(input.value, "timestamp").if_int64();
    return stamp != nullptr && *stamp > 0 ? *stamp : hook.event.time;
  }

  std::optional<TranscriptReader> reader_;
  bool is_fork_ = false;
  bool has_compacted_ = false;  ///< This hook has reported a compaction.
};

Output run(const Hook& hook) {
  HookInput input(hook.event);
  if (input.event != catch_up_event) {
    if (is_foreign_call(input)) return {};
    translate(input, hook.event.variables);
  }
  // A subagent's own subagent does not say whose transcript it is in. A session has its folder
  // before it has a transcript.
  const fs::path transcript = input.field("transcript_path");
  if (!input.field("agent_id").empty() && !hook.files.exists(transcript) &&
      !hook.files.exists(transcript.parent_path()))
    return {};
  return Copilot(hook, input).run();
}

}  // namespace

constexpr Adapter adapter{.profile = &profile, .run = run};

}  // namespace reprise::hosts::copilot
