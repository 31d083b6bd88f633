// The adapter for Lectic. docs/lectic.md has its hook contract.
//
// A conversation is its file and interlocutor. A piped one has no file and is known only by a
// header that this adapter prints, which comes back on standard input, and so only at assistant
// events.

#include "client/hook/adapter.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/text/digest.hpp"
#include "base/text/lines.hpp"
#include "client/hook/hook_input.hpp"
#include "client/hosts/lectic/contract.hpp"
#include "client/hosts/lectic/conversation.hpp"
#include "client/hosts/lectic/host.hpp"
#include "client/hosts/lectic/thread.hpp"
#include "client/lib/handoff.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::lectic {
namespace {

/// What the adapter remembers of a conversation from one hook to the next.
struct Bookmark {
  std::optional<std::int64_t> length;  ///< MESSAGES_LENGTH at the last message.
  std::optional<std::int64_t> run;     ///< The Lectic process that sent it.
  std::optional<std::int64_t> user_resets;
  std::optional<bool> summary_requested;
  std::optional<std::string> last_call;  ///< Of the tool calls that have been reported.
};
BOOST_DESCRIBE_STRUCT(Bookmark, (), (length, run, user_resets, summary_requested, last_call))

std::string host_name() {
  return std::string(profile.name);
}

std::string hex_digest(std::string_view text) {
  return fmt::format("{:016x}", digest(text));
}

/// The lines of `text` that begin with `start` and end with `end`, without those, outside code.
std::vector<std::string> marked_lines(std::string_view text, std::string_view start,
                                      std::string_view end = "") {
  std::vector<std::string> found;
  for (bool in_code = false; !text.empty();) {
    const std::string_view line = trim(take_line(text));
    if (line.starts_with("```")) in_code = !in_code;
    if (in_code || !line.starts_with(start) || !line.substr(start.size()).ends_with(end)) continue;
    found.emplace_back(trim(line.substr(start.size(), line.size() - start.size() - end.size())));
  }
  return found;
}

/// A hook is not given a result of more than 64 KiB. Its text is known once the conversation has
/// it.
void report_activation(Daemon& daemon, const SessionRef& session, const Activation& load) {
  const std::string name = load.skill.name.value_or("");
  const std::string key = load.call + ":" + name;
  if (load.skill.text) {
    daemon.report<ReportObserved>({.session = session, .given = {load.skill}, .key = key});
  } else {
    daemon.report<ReportSkillLoaded>(
        {.session = session, .name = name, .key = key, .uncaptured = true});
  }
}

ReportActivity::Params all_words(const SessionRef& session, const Findings& findings) {
  return {.session = session, .words = findings.words, .all_words = true};
}

class LecticSession {
 public:
  LecticSession(const Hook& hook, const std::string& conversation)
      : hook_(hook),
        ref_{.host = host_name(),
             .id = fmt::format("{}#{}", conversation, variables_.text("LECTIC_INTERLOCUTOR")),
             .directory = hook_.event.directory,
             .setup = setup_from(hook_.event.variables)} {
    if (const auto model = hook_.event.variables("LECTIC_MODEL"); model && model != "default")
      ref_.model = *model;
    try {
      known_ = hook_.daemon.ask<GetSession>({ref_});
      if (known_->bookmark) bookmark_ = decode<Bookmark>(*known_->bookmark);
    } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch)
      // It is new, or nothing answers. The facts that follow are recorded or spooled either way.
    }
  }

  void user_message(const std::optional<fs::path>& file, bool wants_summary, Attachment& out) {
    const std::optional<std::int64_t> length = variables_.count("MESSAGES_LENGTH");
    const Bookmark before = bookmark_;
    bookmark_ = {length, hook_.event.host_process, before.user_resets, wants_summary};
    ref_.bookmark = encode(bookmark_);

    // Fewer messages than last time is a reset or an edit. As many again is a second try, and the
    // first may not have been saved.
    if (file && length && before.length) {
      const bool cut = length < before.length;
      if (cut || (length == before.length && bookmark_.run != before.run)) {
        out.add(sync(items_in_file(*file), cut));
      }
    }
    // An older conversation is no new session, though Reprise meets it only now.
    if (!known_ && length > 1) hook_.daemon.report<ReportResumed>({ref_});
    out.add(hook_.daemon.report<ReportMessage>({ref_, variables_.text("USER_MESSAGE")}));
    if (wants_summary) hook_.daemon.report<ReportCompacting>({ref_});
  }

  /// What to append to the request for a summary.
  [[nodiscard]] std::string guidance() const {
    try {
      const std::string text = hook_.daemon.ask<GetGuidance>({ref_}, Patience::payload).text;
      return text.empty() ? text : "\n" + text + "\n";
    } catch (const std::runtime_error&) {
      return {};
    }
  }

  Output assistant_message(std::string_view input, const Document& conversation,
                           const std::optional<fs::path>& file) {
    const bool done = hook_.event.variables("TOOL_USE_DONE").has_value();
    const std::string answer = variables_.text("ASSISTANT_MESSAGE");
    const bool is_summary =
        done && (conversation.summary_requested || bookmark_.summary_requested == true);
    Attachment out;
    if (!file) out.headers.push_back("session:" + ref_.id.substr(0, ref_.id.find('#')));

    // The same pass, seen by a hook that is registered twice, has the same key.
    ReportUsage::Params usage = variables_.usage(conversation.context);
    const std::string pass =
        fmt::format("{}-{}-{}-{}", hook_.event.host_process, variables_.text("LOOP_COUNT"),
                    hex_digest(input), usage.input_tokens);
    note_activations(conversation.context);
    if (!is_summary) load_requested_skills(answer, pass, out);
    const bool model_waits = !out.text.empty();
    report_thread(conversation, done && !model_waits);

    if (is_summary) {
      bookmark_.summary_requested = false;
      ref_.bookmark = encode(bookmark_);
    }
    // The answer decides whether to compact.
    if ((!done || is_summary) && hook_.daemon.is_answering()) hook_.daemon.expect_payload();
    usage.session = ref_;
    usage.more_work = !done;
    usage.key = pass;
    const std::optional<ReportUsage::Result> verdict = hook_.daemon.report<ReportUsage>(usage);

    try {
      // After a tool call, the last words may be no more than "I wrote it to the file".
      if (is_summary && conversation.answer.find("\n<tool-call ") == std::string_view::npos) {
        return reset(pass, hook_.daemon.hand_off(ref_, pass, answer), out);
      }
      if (verdict && (is_summary || verdict->summarizer)) {
        Summarizer summarizer = verdict->summarizer
                                    ? *verdict->summarizer
                                    : hook_.daemon.ask<GetSummarizer>({host_name()});
        summarizer.prompt += guidance();
        const std::string text = unescaped(conversation.context);
        const LecticOrigin origin{conversation.header, variables_.text("LECTIC_INTERLOCUTOR"),
                                  file.value_or("").parent_path()};
        return reset(pass,
                     hook_.daemon.summarize(ref_, pass, summarizer,
                                            {text, verdict->context_tokens.value_or(0), origin}),
                     out);
      }
    } catch (const CompactionFailed&) {  // NOLINT(bugprone-empty-catch)
      // It is in the session's history, and the conversation goes on as it is.
    }

    if (!file) follow_user_resets(conversation, done, out);
    if (known_ && known_->owed > 0) out.add(hook_.daemon.report<TakePending>({ref_}));
    if (!model_waits) out.headers.emplace_back("final");
    return {out.spelled()};
  }

 private:
  void report_thread(const Document& conversation, bool has_ended) {
    Findings calls;
    read_calls(conversation.answer, bookmark_.last_call, calls);
    ref_.bookmark = encode(bookmark_);
    ReportActivity::Params activity{.session = ref_};
    if (variables_.count("LOOP_COUNT").value_or(0) == 0)
      activity = all_words(ref_, words_of(conversation, hook_.event.time));
    if (!calls.commands.empty()) activity.commands = std::move(calls.commands);
    if (!calls.subagents.empty()) activity.subagents = std::move(calls.subagents);
    if (has_ended) activity.turn_ended = hook_.event.time;
    hook_.daemon.report<ReportActivity>(activity);
  }

  /// The user may have edited any message, so they are reported too.
  [[nodiscard]] std::vector<ContextItem> items_in_file(const fs::path& file) const {
    const std::string text =
        with_line_feeds(hook_.files.read(file, largest_conversation).value_or(""));
    const Document conversation = read_conversation(text, variables_.text("LECTIC_INTERLOCUTOR"));
    // The new message may have come on Lectic's standard input, and so not be in the file.
    const bool reset = conversation.reset_is_next && !conversation.answer.empty();
    const Findings words = reset ? Findings() : words_of(conversation, hook_.event.time);
    hook_.daemon.report<ReportActivity>(all_words(ref_, words));
    return words.with_held(items_in(reset ? conversation.answer : conversation.context));
  }

  /// Replays what the session had and `present` lacks. After a `reset`, that begins an epoch.
  std::optional<Replay> sync(std::vector<ContextItem> present, bool reset) {
    // A copy of the session may lack the latest compaction's key.
    if (!known_ || (!reset && !hook_.daemon.is_answering())) return std::nullopt;
    SyncSession::Params params{.session = ref_,
                               .compaction_key = known_->compaction_key,
                               .present = std::move(present),
                               .keep_loaded = true};
    if (reset) params.compaction_key = fmt::format("reset-{}-{}", known_->epoch, hook_.event.time);
    return hook_.daemon.report<SyncSession>(params);
  }

  /// A piped conversation's next message cannot be given anything. But the answer to a message with
  /// `:reset[]` outlives that reset, so the replay goes at its end.
  void follow_user_resets(const Document& conversation, bool done, Attachment& out) {
    if (!known_ || (conversation.reset_is_next && !done)) return;
    const std::int64_t before =
        std::exchange(bookmark_.user_resets, conversation.user_resets).value_or(0);
    if (conversation.user_resets <= before) return;
    ref_.bookmark = encode(bookmark_);
    std::vector<ContextItem> present =
        items_in(conversation.reset_is_next ? conversation.answer : conversation.context);
    present.push_back({.kind = Kind::words});  // The user has asked for those to be dropped.
    out.add(sync(std::move(present), true));
  }

  void note_activations(std::string_view context) {
    for (const Activation& load : activated_skills(context))
      report_activation(hook_.daemon, ref_, load);
  }

  /// Lectic's tools belong to each interlocutor, so a way that needs none is the one that all have.
  void load_requested_skills(std::string_view answer, const std::string& pass, Attachment& out) {
    for (const std::string& name : marked_lines(answer, "<use-skill>", "</use-skill>")) {
      const auto replay =
          hook_.daemon.report<LoadSkill>({ref_, name, Invoker::model, pass + hex_digest(name)});
      out.add(replay);
      if (!replay) out.add(fmt::format("No skill was loaded: {}", hook_.daemon.last_failure()));
    }
  }

  [[nodiscard]] Output reset(const std::string& key, const Replay& replay,
                             const Attachment& usual) const {
    Attachment out{.headers = {"reset", "final"}};
    out.headers.insert(out.headers.end(), usual.headers.begin(), usual.headers.end());
    out.add(replay);
    return {out.spelled(), [&daemon = hook_.daemon, session = ref_, key] {
              daemon.report<ReportCompactionFailed>({.session = session,
                                                     .reason = "the reset could not be printed",
                                                     .compaction_key = key});
            }};
  }

  const Hook& hook_;
  Variables variables_{hook_.event};
  SessionRef ref_;
  std::optional<SessionInfo> known_;
  Bookmark bookmark_;
};

std::string summary_prompt(const Hook& hook) {
  try {
    return hook.daemon.ask<GetSummarizer>({host_name()}).prompt;
  } catch (const std::runtime_error&) {
    return "Answer with the summary alone.";
  }
}

Output on_user_message(const Hook& hook) {
  const Variables variables{hook.event};
  const bool wants_summary = !marked_lines(variables.text("USER_MESSAGE"), compact_marker).empty();
  Attachment out;
  std::string guidance;
  if (const std::optional<fs::path> file = conversation_file(hook)) {
    LecticSession session(hook, *file);
    session.user_message(file, wants_summary, out);
    if (wants_summary) guidance = session.guidance();
  } else if (variables.count("MESSAGES_LENGTH") == 1) {
    const std::string id = fmt::format("piped-{:x}-{:x}", hook.event.time, hook.event.process);
    out.headers.push_back("session:" + id);
    LecticSession(hook, id).user_message(file, wants_summary, out);
  }
  if (wants_summary) {
    out.headers.emplace_back("summarize");
    out.add(summary_prompt(hook) + guidance);
  }
  return {out.spelled()};
}

Output on_assistant_message(const Hook& hook) {
  const Variables variables{hook.event};
  // So long a conversation may be due for compaction, and reading it may use up the short deadline.
  constexpr std::size_t long_conversation = 500'000;
  if (hook.event.input.size() > long_conversation) hook.daemon.expect_payload();
  const std::string input = with_line_feeds(hook.event.input);
  const Document conversation = read_conversation(input, variables.text("LECTIC_INTERLOCUTOR"));
  const std::optional<fs::path> file = conversation_file(hook);
  const std::string id =
      file ? file->string()
           : conversation.session.value_or(
                 "piped-" + hex_digest(hook.event.directory.string().append(conversation.opening)));
  return LecticSession(hook, id).assistant_message(input, conversation, file);
}

/// Not needed, since the next assistant event shows the same call. This only tells the daemon
/// sooner.
void on_tool_use_post(const Hook& hook) {
  const Variables variables{hook.event};
  const std::optional<fs::path> file = conversation_file(hook);
  const json::value arguments = parse_json(variables.text("TOOL_ARGS"));
  const json::array* argv = member(arguments, "argv").if_array();
  if (!file || argv == nullptr || hook.event.variables("TOOL_CALL_ERROR")) return;
  // Results of more than 64 KiB are withheld, and no error message is that long.
  if (!hook.event.variables("TOOL_CALL_WARNING") &&
      variables.text("TOOL_CALL_RESULTS").find("<exitCode>0</exitCode>") == std::string::npos) {
    return;
  }
  const auto* verb = std::ranges::find(*argv, "activate", text_of);
  if (verb == argv->end() || std::next(verb) == argv->end()) return;
  const auto name = decode<std::string>(*std::next(verb));

  // This event names no interlocutor. The one that spoke last made the call.
  const auto latest = hook.daemon.ask<ListSessions>(
      {.limit = 1, .host = host_name(), .id_prefix = file->string() + "#"});
  if (latest.sessions.empty()) return;
  Activation load{variables.text("TOOL_CALL_ID"), {.name = name}};
  const json::value results = parse_row(variables.text("TOOL_CALL_RESULTS"));
  for (const json::value& result : elements_of(results))
    load.skill = skill_printed(text_of(member(result, "content"))).value_or(load.skill);
  report_activation(hook.daemon, {host_name(), latest.sessions.front().id}, load);
}

void on_catch_up(const Hook& hook) {
  const std::string id(HookInput(hook.event).field("session_id"));
  const std::size_t mark = id.rfind('#');
  const std::optional<std::string> file = hook.files.read(id.substr(0, mark), largest_conversation);
  if (!id.starts_with('/') || !file) return;
  const std::string text = with_line_feeds(*file);
  hook.daemon.report<ReportActivity>(all_words(
      {host_name(), id}, words_of(read_conversation(text, id.substr(mark + 1)), hook.event.time)));
}

bool is_assistant_event(std::string_view event) {
  return event.starts_with("assistant_");
}

Output run(const Hook& hook) {
  const std::string_view event = hook.event.name;
  if (event == "user_message" || event == "user_first") return on_user_message(hook);
  if (is_assistant_event(event)) return on_assistant_message(hook);
  if (event == "tool_use_post") on_tool_use_post(hook);
  if (event == catch_up_event) on_catch_up(hook);
  return {};
}

}  // namespace

constexpr Adapter adapter{.profile = &profile, .run = run, .has_input = is_assistant_event};

}  // namespace reprise::hosts::lectic
