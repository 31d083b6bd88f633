// The hooks of Claude Code. docs/agents.md has what it restores by itself, and its caps.

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/text/digest.hpp"
#include "base/text/lists.hpp"
#include "client/hook/session.hpp"
#include "client/hosts/claude-code/caller.hpp"
#include "client/hosts/claude-code/host.hpp"
#include "client/hosts/claude-code/reader.hpp"
#include "client/hosts/claude-code/reader_messages.hpp"
#include "client/transcript/rows.hpp"
#include "proto/session_queries.hpp"

namespace reprise::hosts::claude_code {
namespace {

struct Notes {
  std::optional<Timestamp> asked_at;  ///< When the user asked for the compaction under way.
  /// That one spares a part of the conversation, which only its row in the transcript tells.
  std::optional<bool> is_partial;
  /// The id of a tool call or a prompt that a hook has seen, and the transcript does not have yet.
  std::optional<std::string> awaited;
  std::optional<std::vector<std::string>> loads;  ///< Of skills, while there is no transcript.
  std::optional<Model> model;
};
BOOST_DESCRIBE_STRUCT(Notes, (), (asked_at, is_partial, awaited, loads, model))

/// The host writes its files about 100 ms late.
class ClaudeCode final : public HookSessionWith<Notes> {
 public:
  ClaudeCode(const Hook& given, const HookInput& parsed)
      : HookSessionWith(given, parsed, profile, parsed.field("agent_id")) {}

 private:
  Output handle_event() override {
    const std::string_view event = input.event;
    if (event == "SessionStart") return session_start();
    if (event == "UserPromptSubmit" || event == "SubagentStart") return prompt();
    if (event == "PostToolBatch") return tools_done();
    if (event == "PreCompact") return compacting();
    if (event == "Stop" || event == "SubagentStop" || event == "SessionEnd") return turn_ended();
    if (const auto hold = event == "PreToolUse" ? guard() : std::nullopt)
      return input.denying(*hold);
    if (event == "UserPromptExpansion") command_typed();
    if (event == "PreToolUse") claim_mcp_call(Claim::take, input.value);
    if (event == "PostToolUse" || event == "PostToolUseFailure") tool_used();
    send();
    return {};
  }

  /// Twelve of these run at once, and each takes one part. The first does all else.
  Output session_start() {
    const std::string_view source = input.field("source");
    const bool continues = source == "resume" || source == "fork";
    if (continues && hook.event.part > 1) return {};
    open(Patience::payload);
    apply_policy();
    if (source == "compact") return compacted();
    if (!continues) {
      add(event::PromptSubmitted(), "start");
      return in_order(send(Take::owed, one_part));
    }
    // A fork's context is a copy, and its transcript does not exist yet.
    if (source == "fork" && !reader_.state.forked_at) {
      reader_.state.forked_at = hook.event.time;
      if (std::optional<std::string> id = source_of_fork()) add(event::Forked{std::move(*id)});
    }
    read();
    reader_.state.recent.reset();
    add(event::Resumed());
    send();
    return {};
  }

  /// The event does not name the source, but it has the size of that session's context.
  [[nodiscard]] std::optional<std::string> source_of_fork() const {
    const std::int64_t tokens = count_of(member(input.value, "context_tokens"));
    if (tokens == 0 || !hook.daemon.is_answering()) return std::nullopt;
    const ListSessions::Params latest{
        .limit = 10, .host = ref.host, .directory = ref.directory, .children = false};
    for (const SessionInfo& other : hook.daemon.ask<ListSessions>(latest).sessions) {
      const auto place = decode<Cursor>(other.bookmark.value_or(json::object()));
      const std::optional<std::int64_t> unreported =
          context_tokens_in(hook.files, place.transcript.value_or(""), place.offset.value_or(0));
      if (tokens == unreported.value_or(other.usage.context_tokens.value_or(0))) return other.id;
    }
    return std::nullopt;
  }

  Output compacted() {
    const std::optional<bool> is_partial = is_asked_summary_partial();
    // Unless it has asked for a summary just now, the host uses the one that it wrote in advance.
    if (is_partial.has_value())
      reader_.state.tail_from = reader_.state.summary_began = std::nullopt;
    if (is_partial == true) {
      notes.is_partial = true;
      reader_.state.context_from.reset();
      send();
      return {};
    }
    read(20, [this] { return !notes.awaited; });
    notes.awaited.reset();
    const std::optional<std::int64_t> end = ref.unsaved == true ? std::nullopt : cursor.offset;
    add(event::CompactionEnded{end ? reader_.foresee_kept(*end) : Events()});
    const std::optional<std::int64_t> part = hook.event.part;
    return in_order(or_failure_notice(send(Take::owed, {.part = part, .next_part = !part})));
  }

  /// For "summarize from here" and "up to here". No request follows those before the next prompt,
  /// by when the transcript says what was spared. Nothing if the user's command made no request.
  std::optional<bool> is_asked_summary_partial() {
    constexpr std::chrono::milliseconds pause{25};
    for (int pauses = 8; notes.asked_at; --pauses) {
      if (const auto is_partial = is_partial_summary(hook.files, transcript(), *notes.asked_at))
        return is_partial;
      if (pauses == 0 || !hook.daemon.pause(pause)) break;
    }
    return std::nullopt;
  }

  /// The output of one of the hooks that each add a part of a replay.
  [[nodiscard]] Output in_order(const std::optional<Replay>& replay) const {
    Output output = input.adding(replay);
    if (replay && hook.event.part && !replay->injections.empty()) {
      output.part = {digest(fmt::format("{} {}", ref.id, replay->epoch)),
                     replay->injections.front().part.value_or(1)};
    }
    return output;
  }

  Output prompt() {
    open(Patience::payload);
    read(20, [this] { return notes.is_partial != true; });
    notes.is_partial.reset();
    notes.awaited = optional_text(member(input.value, "prompt_id"));
    if (awaits_copy() && !known.setup_complete) {
      send();
      return {};
    }
    add_prompt();
    return input.adding(send(Take::owed, one_part));
  }

  void command_typed() {
    if (!lacks_transcript()) return;
    open(Patience::usual);
    note_load(input.field("command_name"));
  }

  void note_load(std::string_view name) {
    constexpr std::size_t most_loads = 64;
    auto& names = notes.loads ? *notes.loads : notes.loads.emplace();
    if (names.size() < most_loads) add_once(names, std::string(name));
  }

  /// The transcript will have the same, as the model got it.
  void tool_used() {
    const json::value& details = member(input.value, "tool_response");
    const bool failed = input.event == "PostToolUseFailure" || !member(details, "error").is_null();
    event::ToolResult result = result_of(input.field("error"), failed, details);
    if (failed) result.end = event::CallEnd::failed;  // This hook runs only for a call that ran.
    if (!failed && !details.is_object()) result.end.reset();
    const json::value& file = member(details, "file", "content");
    result.unseen = !file.is_string() || !lacks_transcript();
    if (result.unseen == false) result.text = text_of(file);
    for (const char* stream : {"stdout", "stderr"}) {
      if (const auto printed = optional_text(member(details, stream)))
        result.text += *printed + '\n';
    }
    add_call(std::move(result));
  }

  Output tools_done() {
    open(Patience::usual);
    const auto calls = elements_of(member(input.value, "tool_calls"));
    if (!calls.empty()) notes.awaited = optional_text(member(calls.back(), "tool_use_id"));
    read();
    note_model();
    accept_prompt();
    for (const json::value& call : calls) {
      claim_mcp_call(Claim::release, call);
      const json::value& arguments = member(call, "tool_input");
      std::string result = text_of_blocks(member(call, "tool_response"));
      if (!lacks_transcript() || !profile.may_show_files(text_of(member(call, "tool_name"))))
        continue;
      if (result.starts_with("Launching skill")) note_load(text_of(member(arguments, "skill")));
      const json::value& command = member(arguments, "command");
      add(event::Attachment{
          .text = std::move(result),
          .origin = optional_text(command.is_string() ? command : member(arguments, "file_path")),
          .directory = ref.directory});
    }
    return input.adding(send(Take::owed, one_part));
  }

  /// What it prints goes to the summarizer.
  Output compacting() {
    open(Patience::payload);
    const bool is_manual = input.field("trigger") == "manual";
    read(is_manual ? 8 : 40, [this] { return !awaits_copy() && !notes.awaited; });
    // With --no-session-persistence, only the names of loads are known.
    for (std::string& name : std::exchange(notes.loads, {}).value_or(std::vector<std::string>())) {
      if (lacks_transcript()) add(event::Instructions{.name = std::move(name)});
    }
    notes.awaited.reset();
    notes.asked_at = is_manual ? std::optional(hook.event.time) : std::nullopt;
    if (!is_manual) {
      reader_.state.summary_began = hook.event.time;
      reader_.state.tail_from.reset();
    }
    is_manual ? add(event::TurnEnded()) : accept_prompt();
    add(event::CompactionBegan());
    return {send(Take::guidance).value_or(ReportEvents::Result()).guidance.value_or("")};
  }

  Output turn_ended() {
    open(Patience::usual);
    // The summarizer stops like a subagent, without having started.
    if (!is_known() && (ref.parent || hook.daemon.is_answering()) && lacks_transcript()) return {};
    // After a very short turn, its prompt is not on the disk yet.
    read(input.event == "Stop" ? 5 : 0, [this] { return !notes.awaited; });
    note_model();
    accept_prompt();
    add(event::TurnEnded());
    if (input.event == "Stop") return input.adding(send(Take::line));
    send();
    return {};
  }

  /// Where the host compacts depends on it.
  void note_model() {
    const Model model{std::string(input.field("model")), ref.context_window.value_or(0)};
    if (model.window > 0 && has_read_all() && std::exchange(notes.model, model) != model)
      apply_policy();
  }

  void read(int most_pauses = 0, const std::function<bool()>& is_written = [] { return true; }) {
    read_until(most_pauses, [&] {
      if (notes.awaited == reader_.state.turn) notes.awaited.reset();
      return is_written();
    });
    if (auto origin = std::exchange(reader_.origin, std::nullopt)) add(std::move(*origin));
  }

  void on_read(Event& event) override {
    if (event.as<event::ToolResult>() != nullptr && event.id == notes.awaited)
      notes.awaited.reset();
    if (event.as<event::CompactionEnded>() != nullptr) {
      notes.is_partial.reset();
      notes.asked_at.reset();
    }
  }

  /// Only its copy of the history tells what a fork has loaded, and that is written a moment late.
  [[nodiscard]] bool awaits_copy() const {
    return reader_.state.forked_at && !reader_.state.answer && !reader_.state.context_from;
  }

  [[nodiscard]] SkillPolicy read_policy() const override {
    return policy(directory(), notes.model.value_or(Model()), hook.event.variables, hook.files);
  }

  [[nodiscard]] bool is_unsaved() const override { return saves_nothing(hook, input); }

  [[nodiscard]] std::optional<bool> is_attended() const override {
    if (const auto said = hook.event.variables("CLAUDE_CODE_SESSION_ATTENDED")) return said != "0";
    return hook.event.variables("CLAUDE_CODE_ENTRYPOINT") != "sdk-cli";
  }

  [[nodiscard]] fs::path transcript() const override {
    fs::path file = input.field("transcript_path");
    const std::string_view agent = input.field("agent_id");
    if (agent.empty()) return file;
    return file.replace_extension() / "subagents" / fmt::format("agent-{}.jsonl", agent);
  }

  Reader& reader() override { return reader_; }

  static inline const Delivery one_part{.next_part = true};
  TranscriptReader reader_{record_at(transcript())};
};

Output run(const Hook& hook) {
  const HookInput input(hook.event);
  if (is_foreign_call(input)) return {};
  return run_with_subagents<ClaudeCode>(hook, input);
}

}  // namespace

constexpr Adapter adapter{.profile = &profile, .run = run};

}  // namespace reprise::hosts::claude_code
