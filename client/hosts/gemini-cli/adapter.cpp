// The adapter for Gemini CLI. It has no event for a compaction and keeps no injection, so each
// model request is rewritten, and the transcript tells where an epoch begins.
#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/text/digest.hpp"
#include "base/text/lines.hpp"
#include "client/hook/driver.hpp"
#include "client/hosts/gemini-cli/host.hpp"
#include "client/hosts/gemini-cli/thread.hpp"
#include "client/hosts/gemini-cli/transcript.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::gemini_cli {
namespace {

/// Empty if `text` has none.
std::string_view snapshot_in(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find(snapshot_tag)));
  return text.substr(0, text.rfind("</state_snapshot>"));
}

struct Bookmark {
  std::optional<std::string> compaction;  ///< The key of the latest one that has been reported.
  std::optional<std::string> subagent;    ///< The one that is running.
  std::optional<bool> usage_in_transcript;
  std::optional<std::int64_t> context_from;  ///< The offset of the latest compaction's summary.
  std::optional<std::string> summary;        ///< The digest of the one that has been reported.
  std::optional<bool> awaits_prompt;  ///< There is no transcript, so the next request has it.
  std::optional<std::string> prompt;  ///< The `prompt_digest` of the running turn.
  std::optional<Timestamp> words_at;  ///< When the transcript recorded that prompt as the user's.
};
BOOST_DESCRIBE_STRUCT(Bookmark, (),
                      (compaction, subagent, usage_in_transcript, context_from, summary,
                       awaits_prompt, prompt, words_at))

class GeminiCli final : public DriverWith<Bookmark> {
 public:
  GeminiCli(const Hook& given, const HookInput& parsed, std::string_view subagent = "")
      : DriverWith(given, parsed, profile, subagent) {}

 private:
  Output handle_event() override {
    const std::string_view event = input.event;
    if (event == "BeforeModel") return before_model();
    if (event == "SessionStart") session_start();
    if (event == "BeforeAgent") message();
    if (event == "AfterModel") after_model();
    if (event == "BeforeTool" || event == "AfterTool") tool();
    if (event == "AfterAgent") turn_ended([this] { end_turn(); });
    return {};
  }

  void session_start() {
    look_up(Patience::usual);  // That leaves the next hook a copy, in case it gets no answer.
    if (input.field("source") == "resume") report<ReportResumed>();
  }

  /// This event's `additionalContext` has `<` escaped and is lost by a resume, so the payload is
  /// left for BeforeModel.
  void message() {
    look_up(Patience::payload);
    apply_policy();
    mark.subagent.reset();
    // The last turn may have been cancelled, and then no event has ended it.
    if (known) hook.daemon.report<ReportActivity>({.session = ref, .turn_ended = hook.event.time});
    catch_up();
    report<ReportMessage>({.text = input.prompt()}, {.deliver = false});
    mark.awaits_prompt = lacks_transcript() ? std::optional(true) : std::nullopt;
    mark.prompt = prompt_digest();
    mark.words_at.reset();
    save_bookmark();
  }

  /// Of the first line alone, since a hook before this one may have appended to the prompt.
  [[nodiscard]] std::string prompt_digest() const {
    std::string_view prompt = input.field("prompt");
    return short_digest(take_line(prompt));
  }

  /// With `--prompt`, a turn that a hook has asked for is recorded like one of the user's. Only its
  /// end gives it away, by naming the prompt of the turn before.
  void end_turn() {
    catch_up();
    const std::optional<Timestamp> at = std::exchange(mark.words_at, std::nullopt);
    if (at && mark.prompt && mark.prompt != prompt_digest())
      report<ReportRewound>({.after = *at - 1, .until = *at, .work_only = true});
  }

  Output before_model() {
    const auto messages = elements_of(member(input.value, "llm_request", "messages"));
    if (messages.empty() || !member(messages.front(), "content").is_string()) return {};
    look_up(Patience::payload);
    if (mark.subagent) return GeminiCli(hook, input, *mark.subagent).extended_request();
    catch_up();
    if (std::exchange(mark.awaits_prompt, std::nullopt) && lacks_transcript())
      report_unrecorded_prompt(text_of(member(messages.back(), "content")));
    follow_snapshot(messages);
    return extended_request();
  }

  /// The text goes in one place, the same in each request, so that the prompt's prefix is cached.
  Output extended_request() {
    if (const json::value& model = member(input.value, "llm_request", "model"); model.is_string())
      ref.model = model;
    std::optional<Replay> replay = report<TakeContext>();
    if (has_compacted_) replay = or_apology(std::move(replay));
    const std::string text = joined(replay);
    const std::optional<std::string> line = replay ? replay->announcement : std::nullopt;
    if (!text.empty() && screening() == Screening::at_once) return {};
    // All of it, as only the last hook's counts, and an earlier one may have chosen the model.
    json::value request = member(input.value, "llm_request");
    json::string& first = request.at("messages").at(0).at("content").as_string();
    if (text.empty() || first.subview().ends_with(text)) return input.answer("", nullptr, line);
    first.append("\n\n").append(text);
    // The host decodes the output in chunks, and would break a character that lies in two.
    return {with_ascii_escapes(input.answer("llm_request", std::move(request), line).text)};
  }

  /// `connect` leaves this event out, since it runs for each chunk of an answer. It serves where
  /// there is no transcript.
  void after_model() {
    const json::value& usage = member(input.value, "llm_response", "usageMetadata");
    const std::int64_t prompt = count_of(member(usage, "promptTokenCount"));
    const std::int64_t total = std::max(prompt, count_of(member(usage, "totalTokenCount")));
    look_up(Patience::usual);
    if (prompt == 0 || mark.usage_in_transcript == true) return;
    const std::uint64_t request = digest(serialize_json(member(input.value, "llm_request")));
    report<ReportUsage>(
        {.input_tokens = prompt,
         .output_tokens = std::max(total - prompt, count_of(member(usage, "candidatesTokenCount"))),
         .cached_tokens = count_of(member(usage, "cachedContentTokenCount")),
         .key = fmt::format("{:x}-{}", request, prompt)});
  }

  void tool() {
    const std::string_view name = input.field("tool_name");
    if (name == "invoke_agent") return follow_subagent();
    look_up(Patience::usual);
    if (mark.subagent) return GeminiCli(hook, input, *mark.subagent).report_tool();
    report_tool();
  }

  /// A subagent's transcript is not read, so its loads are taken from the event too.
  void report_tool() {
    const bool finished = input.event == "AfterTool";
    claim_mcp_call(finished ? Claim::release : Claim::take);
    if (!finished) return;
    const json::value& told = member(input.value, "tool_response");
    const ToolCall call = tool_call(!member(told, "error").is_null());
    // The transcript has a command's result as the user's own hooks have left it.
    if (!call.has_role(ToolRole::shell)) tool_finished(call);
    if (!lacks_transcript()) return;
    const std::string result = text_of_blocks(member(told, "llmContent"));
    const std::string_view name = input.field("tool_name");
    const json::value response = json::object{{"output", result}, {"error", member(told, "error")}};
    Findings findings;
    read_call(name, call.id, call.arguments, told.is_object() ? response : json::value(), findings);
    if (name == "activate_skill") findings.add_given(activated_skill(result), hook.event.time);
    report_given(findings);
    if (name != "activate_skill") report_result(name, call.arguments, result);
  }

  /// Nothing marks a subagent's hooks, but that they come during the tool call that runs it.
  void follow_subagent() {
    look_up(Patience::usual);
    mark.subagent.reset();
    if (input.event == "BeforeTool") mark.subagent = fmt::format("{:x}", hook.event.time);
    save_bookmark();
    if (!mark.subagent) return;
    GeminiCli child(hook, input, *mark.subagent);
    child.ref.agent = optional_text(member(input.value, "tool_input", "agent_name"));
    child.apply_policy();
    child.report<ReportMessage>({}, {.deliver = false});
  }

  [[nodiscard]] SkillPolicy read_policy() const override {
    return policy(directory(), hook.event.variables, hook.files);
  }

  void read_row(const json::value& row, std::int64_t start, Findings& findings) override {
    if (!reader_)
      reader_.emplace(source(), reads, member(input.value, "llm_request", "messages"),
                      [this] { return screening(); });
    reader_->read(row, start, findings);
  }

  Screening screening() {
    if (!screening_) screening_ = screening_in(directory(), hook.event.variables, hook.files);
    return *screening_;
  }

  [[nodiscard]] Transcript source() const {
    return {hook.files, input.field("transcript_path"), directory(), home()};
  }

  void report_context(Findings& findings) override {
    if (!findings.usage.empty() || !findings.earlier_usage.empty()) mark.usage_in_transcript = true;
    if (!mark.words_at && !findings.words.empty() && !findings.boundary)
      mark.words_at = findings.words.back().at;
    const std::optional<Findings::Boundary>& boundary = findings.boundary;
    if (first_reading) mark.context_from = findings.from;
    if (boundary) mark.context_from = boundary->offset;
    const bool is_fork = has_earlier_history() && inherit_from_import();
    report_given(findings);
    const bool is_adopted =
        !is_fork && has_earlier_history() && (boundary || !findings.given.empty());
    if (!boundary && !is_adopted && !(reader_ && reader_->is_edited)) return;

    findings.present = source().present_from(mark.context_from.value_or(0));
    if (boundary && (is_adopted || is_fork)) mark.compaction = boundary->key;
    if (is_adopted) {
      adopt(findings);
    } else if (boundary && !is_fork) {
      // The requests before it belong to the epoch that it ends.
      report_usage(std::exchange(findings.earlier_usage, {}));
      compacted(boundary->key, findings.present, boundary->summary.value_or(""));
    } else {
      report<ReportObserved>({.present = findings.present});
    }
  }

  /// `--session-file` copies a session, whose id is in the first row of that file.
  bool inherit_from_import() {
    if (!reader_ || !reader_->imported_from) return false;
    std::optional<std::string> id;
    static_cast<void>(hook.files.read_lines(directory() / *reader_->imported_from, {0, 1},
                                            [&](std::string_view line, std::int64_t start) {
                                              if (start == 0)
                                                id = optional_text(
                                                    member(parse_row(line), "sessionId"));
                                            }));
    return id && inherit_from(*id, std::nullopt);
  }

  void report_unrecorded_prompt(std::string_view sent) {
    constexpr std::string_view context_end = "</session_context>";
    if (const std::size_t end = sent.find(context_end); end != std::string_view::npos)
      sent.remove_prefix(end + context_end.size());
    const json::array parts(1, json::object{{"text", sent}});
    std::optional<UserWords> words = prompt_in(json::object{{"type", "user"}, {"content", parts}});
    if (!words) return;
    if (screening() > Screening::earlier) words->fidelity = Fidelity::unscreened;
    Findings findings;
    findings.add_words(std::move(*words));
    report_given(findings);
  }

  /// Where recording is off, the snapshot shows only in the request. Elsewhere the request has it
  /// as the user's own hooks have left it.
  void follow_snapshot(std::span<const json::value> messages) {
    const std::string_view snapshot = snapshot_in(text_of(member(messages.front(), "content")));
    if (snapshot.empty() || !known) return;
    if (mark.compaction && !mark.compaction->starts_with("text-")) {
      const std::string as_sent = short_digest(snapshot);
      if (screening() == Screening::earlier && std::exchange(mark.summary, as_sent) != as_sent)
        report<ReportSummary>({.text = std::string(snapshot) + "</state_snapshot>"});
      return;
    }
    const std::string key = fmt::format("text-{:x}", digest(snapshot));
    if (mark.compaction == key) return;
    Findings kept;
    for (const json::value& each : messages)
      kept.hold_words(short_digest(text_of(member(each, "content"))));
    compacted(key, kept.with_held({}), snapshot);
  }

  void compacted(const std::string& key, std::vector<ContextItem> kept, std::string_view summary) {
    mark.compaction = key;
    has_compacted_ = true;
    report<ReportCompacted>({.key = key, .kept = std::move(kept)}, {.deliver = false});
    mark.summary = short_digest(snapshot_in(summary));
    report<ReportSummary>({.text = std::string(summary), .key = key});
  }

  std::optional<TranscriptReader> reader_;
  std::optional<Screening> screening_;
  bool has_compacted_ = false;
};

Output run(const Hook& hook) {
  const HookInput input(hook.event);
  return GeminiCli(hook, input).run();
}

}  // namespace

constexpr Adapter adapter{.profile = &profile, .run = run};

}  // namespace reprise::hosts::gemini_cli
