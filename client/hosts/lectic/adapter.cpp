// The adapter for Lectic. A session is the real path of LECTIC_FILE plus the interlocutor. A piped
// conversation is known by a `LECTIC:session` header in Reprise's first attachment.
//
//   user_message       Reads MESSAGES_LENGTH and USER_MESSAGE, and the file if the length has not
//                      grown or the conversation is new. Prints what is owed.
//   assistant_message  Reads the conversation on stdin, TOKEN_USAGE_*, TOOL_USE_DONE and
//                      ASSISTANT_MESSAGE. Prints a skill that was asked for; or LECTIC:reset,
//                      LECTIC:final, the hand-off and the replay.
//   tool_use_post      Reads TOOL_ARGS and TOOL_CALL_RESULTS. Prints nothing.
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
#include "client/hook/session.hpp"
#include "client/hosts/lectic/contract.hpp"
#include "client/hosts/lectic/conversation.hpp"
#include "client/hosts/lectic/follower.hpp"
#include "client/hosts/lectic/host.hpp"
#include "client/lib/handoff.hpp"
#include "client/transcript/rows.hpp"

namespace reprise::hosts::lectic {
namespace {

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

/// Empty if there is no such file.
std::string text_of_file(const Hook& hook, const fs::path& file) {
  return with_line_feeds(hook.files.read(file, largest_conversation).value_or(""));
}

SessionRef session_of(const Hook& hook, const std::string& conversation) {
  const Variables variables{hook.event};
  SessionRef ref{.host = host_name(),
                 .id = fmt::format("{}#{}", conversation, variables.text("LECTIC_INTERLOCUTOR")),
                 .directory = hook.event.directory,
                 .setup = setup_from(hook.event.variables),
                 .ticket = ticket_in(hook.event.variables)};
  if (const auto model = hook.event.variables("LECTIC_MODEL"); model && model != "default")
    ref.model = *model;
  if (conversation.starts_with("piped-")) ref.unsaved = true;
  return ref;
}

class LecticSession {
 public:
  LecticSession(const Hook& hook, const std::string& conversation)
      : hook_(hook), ref_(session_of(hook, conversation)) {}

  void user_message(const std::optional<fs::path>& file, bool wants_summary, Attachment& out) {
    const std::optional<std::int64_t> length = variables_.count("MESSAGES_LENGTH");
    Position& position = follower_.position;
    const bool is_older = follower_.is_new() && length > 1;
    // Fewer messages than last time is a reset or an edit. As many again is a second try, and the
    // first may not have been saved.
    const bool may_have_lost =
        length && (length < position.length ||
                   (length == position.length && hook_.event.host_process != position.run));
    hook_.daemon.expect_payload();
    if (file && (is_older || may_have_lost)) {
      const std::string text = text_of_file(hook_, *file);
      // The new message may have come on Lectic's standard input, and so not be in the file.
      const Rows rows(read_conversation(text, variables_.text("LECTIC_INTERLOCUTOR")),
                      LastAnswer::is_over);
      const bool has_new_reset = position.resets && rows.user_resets > position.resets;
      follower_.read_on(rows);
      if (may_have_lost && !has_new_reset) follower_.add_context(rows);
    }
    position.length = length;
    position.run = hook_.event.host_process;
    position.summary_requested = wants_summary;

    // An older conversation is no new session, though Reprise meets it only now.
    if (is_older) follower_.add(event::Resumed());
    follower_.add(event::PromptSubmitted{variables_.text("USER_MESSAGE")});
    if (wants_summary) follower_.add(event::CompactionBegan());
    out.add(follower_.send(Take::owed));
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
        done && (conversation.summary_requested || follower_.position.summary_requested == true);
    const std::vector<std::string> requested =
        marked_lines(is_summary ? "" : answer, "<use-skill>", "</use-skill>");
    const bool has_ended = done && requested.empty();

    // A piped conversation's next message cannot be given anything. But the answer to a message
    // with `:reset[]` outlives that reset, so the replay goes at its end.
    follower_.read_on(
        Rows(conversation, has_ended && !file ? LastAnswer::is_over : LastAnswer::may_go_on));
    if (has_ended) follower_.add(event::TurnEnded{event::EndedBy::model});
    if (is_summary) follower_.position.summary_requested = false;
    const std::optional<Replay> owed = follower_.send(Take::owed);

    Attachment out;
    if (!file) out.headers.push_back("session:" + ref_.id.substr(0, ref_.id.find('#')));

    // The same pass, seen by a hook that is registered twice, has the same key.
    ReportUsage::Params usage = variables_.usage(conversation.context);
    const std::string pass =
        fmt::format("{}-{}-{}-{}", hook_.event.host_process, variables_.text("LOOP_COUNT"),
                    hex_digest(input), usage.input_tokens);
    for (const std::string& name : requested) load_skill(name, pass, out);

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

    out.add(owed);
    if (requested.empty()) out.headers.emplace_back("final");
    return {out.spelled()};
  }

 private:
  /// Lectic's tools belong to each interlocutor, so a way that needs none is the one that all have.
  void load_skill(const std::string& name, const std::string& pass, Attachment& out) {
    const auto replay =
        hook_.daemon.report<LoadSkill>({ref_, name, Invoker::model, pass + hex_digest(name)});
    out.add(replay);
    if (!replay) out.add(fmt::format("No skill was loaded: {}", hook_.daemon.last_failure()));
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
  Follower follower_{hook_.daemon, ref_, hook_.event.time};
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
  // A hook is not given a result of more than 64 KiB. Its text is known once the conversation has
  // it.
  event::Instructions skill{.name = name};
  const json::value results = parse_row(variables.text("TOOL_CALL_RESULTS"));
  for (const json::value& result : elements_of(results))
    skill = skill_printed(text_of(member(result, "content"))).value_or(skill);
  hook.daemon.report<ReportEvents>({.session = {host_name(), latest.sessions.front().id},
                                    .events = {{.what = std::move(skill), .from_hook = true}}});
}

void on_catch_up(const Hook& hook) {
  const std::string id(HookInput(hook.event).field("session_id"));
  const std::size_t mark = id.rfind('#');
  const std::string text = id.starts_with('/') ? text_of_file(hook, id.substr(0, mark)) : "";
  if (text.empty()) return;
  hook.daemon.expect_payload();
  Follower follower(hook.daemon, {host_name(), id}, hook.event.time);
  follower.read_on(Rows(read_conversation(text, id.substr(mark + 1)), LastAnswer::may_go_on));
  follower.send(Take::nothing);
}

bool is_assistant_event(std::string_view event) {
  return event.starts_with("assistant_");
}

Output handle(const Hook& hook) {
  const std::string_view event = hook.event.name;
  if (event == "user_message" || event == "user_first") return on_user_message(hook);
  if (is_assistant_event(event)) return on_assistant_message(hook);
  if (event == "tool_use_post") on_tool_use_post(hook);
  if (event == catch_up_event) on_catch_up(hook);
  return {};
}

Output run(const Hook& hook) {
  return run_session(hook, handle);
}

}  // namespace

constexpr Adapter adapter{.profile = &profile, .run = run, .has_input = is_assistant_event};

}  // namespace reprise::hosts::lectic
