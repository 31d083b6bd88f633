// The hooks of Codex. It keeps no skill through a compaction, and has no tool that loads one.
// It writes its transcript before it runs a hook, so a hook adds little unless there is none.
#include <algorithm>
#include <span>
#include <utility>

#include "base/text/lists.hpp"
#include "client/hook/session.hpp"
#include "client/hosts/codex/host.hpp"
#include "client/hosts/codex/reader.hpp"
#include "client/hosts/codex/reader_messages.hpp"
#include "client/hosts/codex/rollouts.hpp"
#include "client/hosts/codex/terminals.hpp"

namespace reprise::hosts::codex {
namespace {

struct Notes {};
BOOST_DESCRIBE_STRUCT(Notes, (), ())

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

class Codex final : public HookSessionWith<Notes> {
 public:
  Codex(const Hook& given, const HookInput& parsed)
      : HookSessionWith(given, parsed, profile, parsed.field("agent_id")) {}

 private:
  Output handle_event() override {
    const std::string_view event = input.event;
    if (event == "SessionStart") return session_start();
    if (event == "UserPromptSubmit") return prompt();
    if (event == "SubagentStart") return subagent_start();
    if (event == "PostToolUse") return tool_used();
    if (const auto hold = event == "PreToolUse" ? guard() : std::nullopt)
      return input.denying(*hold);
    if (event == "PreToolUse") claim_mcp_call(Claim::take, input.value);
    if (event == "PreCompact") compacting();
    if (event == "PostCompact") compacted();
    if (event == "Stop" || event == "SubagentStop") turn_ended();
    if (event == "Stop") return input.adding(send(Take::line));
    send();
    return {};
  }

  /// After a compaction between turns, this comes with the next prompt.
  Output session_start() {
    const std::string_view source = input.field("source");
    if (source == "compact") {
      compacted();
      return input.adding(or_failure_notice(send(Take::owed)));
    }
    read(Patience::payload);
    if (source == "resume") add(event::Resumed());
    std::optional<Replay> replay = send(Take::owed);
    // That terminal may be this session's after all, as with `codex --cd`.
    if (has_terminal_that_is_off(hook.event) && !ref.parent) {
      if (!replay) replay.emplace();
      replay->announcement =
          "Reprise is on in this session. If it should be off, run `REPRISE=off codex "
          "--no-daemon`." +
          (replay->announcement ? " " + *replay->announcement : "");
    }
    return input.adding(replay);
  }

  Output prompt() {
    read(Patience::payload);
    // With --ephemeral, only the names of loads are known.
    if (is_unsaved()) {
      for (std::string& name : mentioned_skills(input.field("prompt")))
        add(event::Instructions{.name = std::move(name), .only_named = true});
    }
    add_prompt();
    return input.adding(send(Take::owed));
  }

  /// The newer subagents get their task without a prompt's hook.
  Output subagent_start() {
    read(Patience::payload);
    add(event::PromptSubmitted());
    return input.adding(send(Take::owed));
  }

  /// For a subagent, this is also the first chance to inject after a compaction.
  Output tool_used() {
    read(Patience::usual);
    accept_prompt();
    claim_mcp_call(Claim::release, input.value);
    // The event has no exit status. But no row has a script's change of the todo list, nor, in a
    // legacy transcript, its commands.
    if (lacks_transcript()) {
      add_call({.text = std::string(input.field("tool_response"))});
    } else if (profile.find_tool(input.field("tool_name")) != nullptr) {
      add_call({.unseen = true});
    }
    return input.adding(send(Take::owed));
  }

  void compacting() {
    read(Patience::payload);
    add(event::CompactionBegan());
  }

  void compacted() {
    read(Patience::payload);
    if (lacks_transcript()) add(event::CompactionEnded{kept_in({})});
  }

  void turn_ended() {
    read(Patience::usual);
    if (!is_known() && hook.daemon.is_answering() && lacks_transcript()) return;
    accept_prompt();
    add(event::TurnEnded{event::EndedBy::model});
  }

  void read(Patience patience) {
    open(patience);
    // The bookmark of 0.2.0 has no state of the reader's.
    if (cursor.offset && !reader_.state.thread) reader_.state.thread = thread();
    // In a session that is met late, the first hook may be any, and may have a replay to plan.
    if (!known.setup_complete) apply_policy();
    read_on();
  }

  [[nodiscard]] std::string thread() const {
    return std::string(input.field(ref.parent ? "agent_id" : "session_id"));
  }

  [[nodiscard]] SkillPolicy read_policy() const override {
    return policy(directory(), hook.event.variables, hook.files);
  }

  [[nodiscard]] bool is_unsaved() const override { return input.field("transcript_path").empty(); }

  /// Without a transcript it is `exec --ephemeral`, or a `/side` conversation.
  [[nodiscard]] std::optional<bool> is_attended() const override {
    return is_unsaved() ? std::optional(false) : std::nullopt;
  }

  [[nodiscard]] std::optional<std::string> ticket() const override {
    return ticket_of_session(hook.event);
  }

  [[nodiscard]] fs::path transcript() const override {
    const bool is_parents = input.event == "SubagentStop";
    return find_moved(hook.files,
                      input.field(is_parents ? "agent_transcript_path" : "transcript_path"));
  }

  /// The rollouts that the hook's own goes on from are read whole, and then rewound.
  [[nodiscard]] std::vector<fs::path> unread_before(const fs::path& file) const override {
    const std::vector<Rollout> history = history_of(hook.files, file);
    const std::vector<Rollout> known_history =
        history_of(hook.files, cursor.offset ? cursor.transcript.value_or("") : "");
    std::vector<fs::path> unread;
    for (const Rollout& each : std::span(history).first(history.size() - 1)) {
      unread.push_back(each.file);
      // A fork inherits from a source that the daemon knows. A subagent inherits nothing.
      const bool is_sources = !cursor.offset && each.thread != history.back().thread;
      if (std::ranges::count(known_history, each.file, &Rollout::file) > 0 ||
          (is_sources && (ref.parent || is_tracked(each.thread))))
        unread.clear();
    }
    return unread;
  }

  [[nodiscard]] bool is_tracked(const std::string& thread) const {
    return hook.daemon.ask<GetCursor>({{.host = ref.host, .id = thread}}).directory.has_value();
  }

  void on_read(Event& event) override {
    // The requests of a fork's source are not the fork's.
    if (event.as<event::Usage>() != nullptr && reader_.state.thread != thread() &&
        reader_.record.path != transcript())
      event = {event::Mark()};
  }

  Reader& reader() override { return reader_; }

  RolloutReader reader_{record_at({})};
};

Output run(const Hook& hook) {
  const HookInput input(hook.event);
  return run_session(hook, [&input](const Hook& each) { return Codex(each, input).run(); });
}

}  // namespace

constexpr Adapter adapter{.profile = &profile,
                          .run = run,
                          .is_in_terminal_that_is_off = is_in_terminal_that_is_off,
                          .keep_variables = avoid_shared_server};

}  // namespace reprise::hosts::codex
