// The hooks of Gemini CLI. It has no event for a compaction and keeps no injection, so each model
// request is rewritten, and the transcript tells where an epoch begins.
#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/text/digest.hpp"
#include "base/text/lines.hpp"
#include "client/hook/session.hpp"
#include "client/hosts/gemini-cli/host.hpp"
#include "client/hosts/gemini-cli/reader.hpp"
#include "client/hosts/gemini-cli/reader_messages.hpp"
#include "client/hosts/gemini-cli/redaction.hpp"
#include "client/lib/mcp_claim.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::gemini_cli {
namespace {

/// Without its closing tag. Empty if `text` has none.
std::string_view snapshot_in(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find(snapshot_tag)));
  return text.substr(0, text.rfind("</state_snapshot>"));
}

/// One run of a subagent.
struct Child {
  std::string id;
  std::optional<std::string> kind;
  std::string transcript;
};
BOOST_DESCRIBE_STRUCT(Child, (), (id, kind, transcript))

struct Notes {
  std::optional<std::string> summary;      ///< The digest of the last one taken from a request.
  std::optional<std::string> prompt;       ///< The `prompt_digest` that began the running turn.
  std::optional<std::string> message;      ///< The id of that prompt's UserMessage.
  std::optional<std::string> last_prompt;  ///< The `prompt_digest` of the last turn's end.
  std::optional<bool> inherits;            ///< It is a fork of a session that Reprise knows.
  // These two are for a session without a transcript.
  std::optional<bool> awaits_prompt;  ///< The next request has it.
  std::optional<Child> child;
};
BOOST_DESCRIBE_STRUCT(Notes, (),
                      (summary, prompt, message, last_prompt, inherits, awaits_prompt, child))

class GeminiCli final : public HookSessionWith<Notes> {
 public:
  GeminiCli(const Hook& given, const HookInput& parsed, Child child = {})
      : HookSessionWith(given, parsed, profile, child.id), child_(std::move(child)) {
    ref.agent = child_.kind;
  }

  /// The one whose transcript was written last.
  [[nodiscard]] std::optional<Child> latest_child() const {
    const std::vector<fs::path> files =
        hook.files.list(transcript().parent_path() / ref.id, ".jsonl");
    const auto latest = std::ranges::max_element(
        files, {}, [this](const fs::path& file) { return hook.files.modified(file); });
    if (latest == files.end()) return std::nullopt;
    return Child{.id = latest->stem(), .transcript = *latest};
  }

 private:
  Output handle_event() override {
    const std::string_view event = input.event;
    if (event == "BeforeModel") return before_model();
    if (event == "SessionStart" && input.field("source") == "resume") resumed();
    if (event == "BeforeAgent") prompt();
    if (event == "BeforeTool" && is_guarded()) return before_guarded_tool();
    if (event == "BeforeTool" || event == "AfterTool") tool();
    if (event == "AfterAgent") turn_ended();
    send();
    return {};
  }

  void read(Patience patience) {
    open(patience);
    read_on();
    if (auto trimming = reader_.take_trimming(cursor.offset.value_or(0))) add(std::move(*trimming));
  }

  /// This event names a transcript that the session does not go on in, so nothing is read. The one
  /// that is being followed shows the resume too, after the rows that came before it.
  void resumed() {
    open(Patience::usual);
    if (!cursor.offset) add(event::Resumed());
  }

  /// This event's `additionalContext` has `<` escaped and is lost by a resume, so the payload is
  /// left for BeforeModel. So are the user's words, which a hook may yet block or redact.
  void prompt() {
    read(Patience::payload);
    if (lacks_transcript()) {
      add(event::TurnEnded());  // The last turn may have been cancelled, which runs no hook.
      notes.awaits_prompt = true;
      notes.child.reset();
    }
    notes.prompt = prompt_digest();
    notes.message.reset();
    apply_policy();
    add(event::PromptSubmitted{input.prompt()});
  }

  /// Of the first line alone, since a hook before this one may have appended to the prompt.
  [[nodiscard]] std::string prompt_digest() const {
    std::string_view prompt = input.field("prompt");
    return short_digest(take_line(prompt));
  }

  void turn_ended() {
    read(Patience::usual);
    // With `--prompt`, a turn that a hook has asked for is recorded like one of the user's. Only
    // its end gives it away, by naming the prompt of the turn before.
    const std::string named = prompt_digest();
    const std::optional<std::string> message = std::exchange(notes.message, std::nullopt);
    if (std::exchange(notes.last_prompt, named) == named && notes.prompt != named && message)
      add(event::UserMessage{.joins_turn = true, .fidelity = Fidelity::rewritten}, message);
    notes.prompt.reset();
    add(event::TurnEnded());
  }

  Output before_model() {
    const auto messages = request_messages();
    if (messages.empty() || !member(messages.front(), "content").is_string()) return {};
    read(Patience::payload);
    if (std::optional<Child> child = running_child()) return as_child(std::move(*child));
    if (std::exchange(notes.awaits_prompt, std::nullopt) && lacks_transcript())
      add_unrecorded_prompt(text_of(member(messages.back(), "content")));
    const std::string_view snapshot = snapshot_in(text_of(member(messages.front(), "content")));
    if (!snapshot.empty() && !ref.parent) follow_snapshot(snapshot);
    // A subagent has no BeforeAgent, and a session may have missed it.
    if (!known.setup_complete && hook.daemon.is_answering()) {
      apply_policy();
      add(event::PromptSubmitted());
    }
    if (const json::value& model = member(input.value, "llm_request", "model"); model.is_string())
      ref.model = model;
    hook.daemon.expect_payload();
    std::optional<Replay> replay = send(Take::context);
    if (!replay) {
      replay = hook.daemon.pins_while_frozen(ref);
      if (replay && !snapshot.empty() && hook.announces && !ref.parent) {
        replay->announcement =
            "Reprise could restore only your pins: its daemon did not answer. It will try again at "
            "the next step. `reprise doctor` tells why.";
      }
    }
    return extended_request(snapshot.empty() ? replay : or_failure_notice(replay));
  }

  [[nodiscard]] std::span<const json::value> request_messages() const {
    return elements_of(member(input.value, "llm_request", "messages"));
  }

  /// The text goes in one place, the same in each request, so that the prompt's prefix is cached.
  [[nodiscard]] Output extended_request(const std::optional<Replay>& replay) const {
    const std::string text = joined(replay);
    const std::optional<std::string> line = replay ? replay->announcement : std::nullopt;
    // All of it, as only the last hook's counts, and an earlier one may have chosen the model.
    json::value request = member(input.value, "llm_request");
    json::string& first = request.at("messages").at(0).at("content").as_string();
    if (text.empty() || first.subview().ends_with(text)) return input.answer("", nullptr, line);
    first.append("\n\n").append(text);
    // The host decodes the output in chunks, and would break a character that lies in two.
    return {with_ascii_escapes(input.answer("llm_request", std::move(request), line).text)};
  }

  void add_unrecorded_prompt(std::string_view sent) {
    const std::string text(after_opening(sent));
    Events events;
    read_user_text(json::object{{"content", text}}, events);
    for (Event& each : events) {
      if (user_hooks() == UserHooks::after_reprise) redact(each, {text, {}, user_hooks()});
      add(std::move(each.what));
    }
  }

  /// The request has the summary as the user's own hooks have left it. Where recording is off, it
  /// is the only sign of a compaction.
  void follow_snapshot(std::string_view snapshot) {
    const std::string seen = short_digest(snapshot);
    if (std::exchange(notes.summary, seen) == seen) return;
    if (lacks_transcript()) {
      Events kept;
      for (const json::value& each : request_messages()) {
        kept.push_back(
            {event::UserMessage{.fingerprint = short_digest(text_of(member(each, "content")))}});
      }
      add(event::CompactionEnded{std::move(kept)}, fmt::format("text-{:x}", digest(snapshot)));
    }
    if (user_hooks() == UserHooks::before_reprise ||
        (user_hooks() == UserHooks::none && lacks_transcript()))
      add(event::Summarized{std::string(snapshot) + "</state_snapshot>"});
  }

  [[nodiscard]] bool is_guarded() const {
    const Tool* called = profile.find_tool(input.field("tool_name"));
    return called != nullptr && called->role != ToolRole::special;
  }

  Output before_guarded_tool() {
    const std::vector<Rule> rules = matching_rules();
    // A subagent has a context of its own, and so its own reminders.
    if (!rules.empty() && std::ranges::none_of(rules, &Rule::blocks)) {
      read(Patience::payload);
      if (std::optional<Child> child = running_child();
          child && !ref.parent && !open_call(input.field("tool_name")))
        return as_child(std::move(*child));
      send();
    }
    const std::optional<Hold> hold = guard(rules);
    if (!hold) return {};
    json::object answer{{"decision", "deny"}, {"reason", hold->reason}};
    if (hold->line) answer["systemMessage"] = *hold->line;
    return {with_ascii_escapes(serialize_json(answer)) + '\n'};
  }

  /// These events have no id for their call, so what it did is left to the transcript.
  void tool() {
    const std::string_view name = input.field("tool_name");
    const bool is_finished = input.event == "AfterTool";
    const bool runs_child = name == "invoke_agent";
    const bool is_claimed = mcp_claim(name, member(input.value, "tool_input")).has_value();
    if (!is_claimed && !(runs_child && is_finished) && !lacks_transcript()) return;
    read(Patience::usual);
    if (runs_child && lacks_transcript() && !ref.parent) {
      notes.child.reset();
      if (!is_finished) {
        notes.child = {fmt::format("{:x}", hook.event.time),
                       optional_text(member(input.value, "tool_input", "agent_name"))};
      }
    } else if (auto child = running_child(); child && (runs_child || !open_call(name))) {
      as_child(std::move(*child));
      return;
    }
    claim_mcp_call(is_finished ? Claim::release : Claim::take, input.value);
    if (is_finished && lacks_transcript()) add_unrecorded_call(name);
  }

  void add_unrecorded_call(std::string_view name) {
    const json::value& told = member(input.value, "tool_response");
    const json::object response{{"output", text_of_blocks(member(told, "llmContent"))},
                                {"error", member(told, "error")}};
    Events events;
    read_result(name, std::nullopt, response, events);
    for (Event& each : events) {
      auto* result = std::get_if<event::ToolResult>(&each.what);
      result != nullptr ? add_call(std::move(*result)) : add(std::move(each.what));
    }
  }

  [[nodiscard]] std::optional<Call> open_call(std::string_view tool) const {
    for (const Call& call : reader_.state.calls) {
      if (call.tool == tool && !call.is_finished) return call;
    }
    return std::nullopt;
  }

  /// Nothing marks a subagent's hooks, but that they come during the call that runs it. Each
  /// subagent writes a transcript of its own just before its hooks run.
  [[nodiscard]] std::optional<Child> running_child() const {
    const std::optional<Call> call = open_call("invoke_agent");
    if (!call || ref.parent) return notes.child;
    Child child = latest_child().value_or(Child{.id = call->id});
    child.kind = call->agent;
    return child;
  }

  Output as_child(Child child) {
    send();
    return GeminiCli(hook, input, std::move(child)).run();
  }

  void on_read(Event& event) override {
    if (const auto* fork = event.as<event::Forked>()) notes.inherits = is_in_daemon(fork->source);
    const bool is_message = event.as<event::UserMessage>() != nullptr;
    const bool is_inherited =
        reader_.state.phase == Phase::imported &&
        (event.as<event::Usage>() != nullptr || (is_message && notes.inherits == true));
    // The summarizer is given the history as it is recorded.
    const bool is_unredacted =
        event.as<event::Summarized>() != nullptr && user_hooks() != UserHooks::none;
    if (is_inherited || is_unredacted) {
      event = {event::Mark()};
      return;
    }
    if (is_message && notes.prompt && !notes.message) notes.message = event.id;
    if (const auto& [text, start] = reader_.user_text; !text.empty()) {
      const auto request = user_hooks() == UserHooks::after_reprise ? std::span<const json::value>()
                                                                    : request_messages();
      const bool is_last = !request.empty() && reader_.is_last_message(start);
      redact(event, {text, text_as_sent(request, text, is_last), user_hooks()});
    }
  }

  [[nodiscard]] bool is_in_daemon(const std::string& id) const {
    return hook.daemon.ask<GetCursor>({{.host = ref.host, .id = id}}, Patience::payload)
        .directory.has_value();
  }

  UserHooks user_hooks() {
    if (!user_hooks_) user_hooks_ = user_hooks_in(directory(), hook.event.variables, hook.files);
    return *user_hooks_;
  }

  [[nodiscard]] SkillPolicy read_policy() const override {
    return policy(directory(), hook.event.variables, hook.files);
  }

  [[nodiscard]] fs::path transcript() const override {
    return ref.parent ? fs::path(child_.transcript) : input.field("transcript_path");
  }

  Reader& reader() override {
    reader_.directory = ref.directory.value_or("");
    return reader_;
  }

  Child child_;
  TranscriptReader reader_{record_at(transcript())};
  std::optional<UserHooks> user_hooks_;
};

Output run(const Hook& hook) {
  const HookInput input(hook.event);
  return run_session(hook, [&input](const Hook& each) {
    GeminiCli session(each, input);
    Output output = session.run();
    if (auto child = session.ended_subagents().empty() ? std::nullopt : session.latest_child())
      GeminiCli(each, input, std::move(*child)).catch_up();
    return output;
  });
}

}  // namespace

constexpr Adapter adapter{.profile = &profile, .run = run};

}  // namespace reprise::hosts::gemini_cli
