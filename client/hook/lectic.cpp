// The adapter for Lectic. docs/lectic.md has its hook contract.
//
// A conversation is its file and interlocutor. A piped one has no file and is known only by a
// header that this adapter prints, which comes back on standard input, and so only at assistant
// events.
#include <unistd.h>

#include <algorithm>
#include <functional>
#include <utility>

#include <fmt/core.h>

#include "client/hook/adapters.hpp"
#include "client/hook/lectic_contract.hpp"
#include "client/hook/lectic_conversation.hpp"
#include "client/hook/stdio.hpp"
#include "client/lib/handoff.hpp"
#include "proto/file.hpp"
#include "proto/utf8.hpp"

namespace reprise::hook {
namespace {

/// What the adapter remembers of a conversation from one hook to the next.
struct LecticBookmark {
  std::optional<std::int64_t> length;  ///< MESSAGES_LENGTH at the last message.
  std::optional<std::int64_t> run;     ///< The Lectic process that sent it.
  std::optional<std::int64_t> user_resets;
  std::optional<bool> summary_requested;
};
BOOST_DESCRIBE_STRUCT(LecticBookmark, (), (length, run, user_resets, summary_requested))

constexpr const char* lectic_host = "lectic";
constexpr std::size_t largest_conversation = std::size_t{256} << 20U;

std::string digest(std::string_view text) {
  return fmt::format("{:016x}", std::hash<std::string_view>()(text));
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

class LecticSession {
 public:
  LecticSession(Client& client, const std::string& conversation)
      : client_(client),
        ref_{.host = lectic_host,
             .id = fmt::format("{}#{}", conversation, variable("LECTIC_INTERLOCUTOR")),
             .directory = fs::current_path()} {
    if (const auto model = environment("LECTIC_MODEL"); model && model != "default")
      ref_.model = *model;
    try {
      known_ = client_.call<GetSession>({ref_});
      if (known_->bookmark) bookmark_ = decode<LecticBookmark>(*known_->bookmark);
    } catch (const std::runtime_error&) {  // NOLINT(bugprone-empty-catch)
      // It is new, or the daemon is away. The facts that follow are recorded or spooled either way.
    }
  }

  void user_message(const std::optional<fs::path>& file, bool wants_summary, Attachment& out) {
    const std::optional<std::int64_t> length = count_variable("MESSAGES_LENGTH");
    const LecticBookmark before = bookmark_;
    bookmark_ = {length, ::getppid(), before.user_resets, wants_summary};
    ref_.bookmark = encode(bookmark_);

    // Fewer messages than last time is a reset or an edit. As many again is a second try, and the
    // first may not have been saved.
    if (file && length && before.length) {
      const bool cut = length < before.length;
      if (cut || (length == before.length && bookmark_.run != before.run)) {
        out.add(sync(items_in_file(*file), cut));
      }
    }
    out.add(client_.report<ReportMessage>({ref_, variable("USER_MESSAGE")}));
    if (wants_summary) client_.report<ReportCompacting>({ref_});
  }

  void assistant_message(std::string_view input, const LecticConversation& conversation,
                         const std::optional<fs::path>& file) {
    const bool done = environment("TOOL_USE_DONE").has_value();
    const std::string answer = variable("ASSISTANT_MESSAGE");
    const bool is_summary =
        done && (conversation.summary_requested || bookmark_.summary_requested == true);
    Attachment out;
    if (!file) out.headers.push_back("session:" + ref_.id.substr(0, ref_.id.find('#')));

    // The same pass, seen by a hook that is registered twice, has the same key.
    ReportUsage::Params usage = usage_of(conversation.context);
    const std::string pass = fmt::format("{}-{}-{}-{}", ::getppid(), variable("LOOP_COUNT"),
                                         digest(input), usage.input_tokens);
    note_activations(conversation.context);
    if (!is_summary) load_requested_skills(answer, pass, out);
    const bool model_waits = !out.text.empty();

    if (is_summary) {
      bookmark_.summary_requested = false;
      ref_.bookmark = encode(bookmark_);
    }
    usage.session = ref_;
    usage.more_work = !done;
    usage.key = pass;
    const std::optional<ReportUsage::Result> verdict = client_.report<ReportUsage>(usage);

    Handoff handoff(client_, ref_, pass);
    try {
      // After a tool call, the last words may be no more than "I wrote it to the file".
      if (is_summary && conversation.answer.find("\n<tool-call ") == std::string_view::npos) {
        return reset(handoff, handoff.with_summary(answer), out);
      }
      if (verdict && (is_summary || verdict->summarizer)) {
        const Summarizer summarizer =
            verdict->summarizer ? *verdict->summarizer : client_.call<GetSummarizer>({lectic_host});
        const std::string text = unescaped(conversation.context);
        const LecticOrigin origin{conversation.header, variable("LECTIC_INTERLOCUTOR"),
                                  file.value_or("").parent_path()};
        return reset(
            handoff,
            handoff.by_summarizer(summarizer, {text, verdict->context_tokens.value_or(0), origin}),
            out);
      }
    } catch (const CompactionFailed&) {  // NOLINT(bugprone-empty-catch)
      // It is in the session's history, and the conversation goes on as it is.
    }

    if (!file) follow_user_resets(conversation, done, out);
    if (known_ && known_->owed > 0) out.add(client_.report<TakePending>({ref_}));
    if (!model_waits) out.headers.emplace_back("final");
    static_cast<void>(out.print());
  }

 private:
  static std::vector<ContextItem> items_in_file(const fs::path& file) {
    try {
      const std::string text = with_line_feeds(read_file(file, largest_conversation));
      const LecticConversation conversation =
          read_lectic_conversation(text, variable("LECTIC_INTERLOCUTOR"));
      // The new message may have come on Lectic's standard input, and so not be in the file.
      const bool reset = conversation.reset_is_next && !conversation.answer.empty();
      return items_in(reset ? conversation.answer : conversation.context);
    } catch (const FileError&) {
      return {};
    }
  }

  /// Replays what the session had and `present` lacks. After a `reset`, that begins an epoch.
  std::optional<Replay> sync(std::vector<ContextItem> present, bool reset) {
    if (!known_) return std::nullopt;
    SyncSession::Params params{
        .session = ref_, .compaction_key = known_->compaction_key, .present = std::move(present)};
    if (reset) params.compaction_key = fmt::format("reset-{}-{}", known_->epoch, current_time());
    for (const auto* names : {&known_->absent_skills, &known_->loaded_skills}) {
      for (const std::string& name : *names) params.loaded.push_back({.name = name});
    }
    return client_.report<SyncSession>(params);
  }

  /// A piped conversation's next message cannot be given anything. But the answer to a message with
  /// `:reset[]` outlives that reset, so the replay goes at its end.
  void follow_user_resets(const LecticConversation& conversation, bool done, Attachment& out) {
    if (!known_ || (conversation.reset_is_next && !done)) return;
    const std::int64_t before =
        std::exchange(bookmark_.user_resets, conversation.user_resets).value_or(0);
    if (conversation.user_resets <= before) return;
    ref_.bookmark = encode(bookmark_);
    out.add(sync(items_in(conversation.reset_is_next ? conversation.answer : conversation.context),
                 true));
  }

  void note_activations(std::string_view context) {
    for (const LecticSkillLoad& load : activated_skills(context)) {
      const std::string name = fs::path(load.folder).filename();
      client_.report<ReportSkillLoaded>({ref_, name, load.folder, load.call + ":" + name});
    }
  }

  /// Lectic's tools belong to each interlocutor, so a way that needs none is the one that all have.
  void load_requested_skills(std::string_view answer, const std::string& pass, Attachment& out) {
    for (const std::string& name : marked_lines(answer, "<use-skill>", "</use-skill>")) {
      const auto replay =
          client_.report<LoadSkill>({ref_, name, Invoker::model, pass + digest(name)});
      out.add(replay);
      if (!replay) out.add(fmt::format("No skill was loaded: {}", client_.last_failure()));
    }
  }

  static void reset(Handoff& handoff, const Replay& replay, const Attachment& usual) {
    Attachment out{.headers = {"reset", "final"}};
    out.headers.insert(out.headers.end(), usual.headers.begin(), usual.headers.end());
    out.add(replay);
    if (!out.print()) handoff.fail("the reset could not be printed");
  }

  Client& client_;
  SessionRef ref_;
  std::optional<SessionInfo> known_;
  LecticBookmark bookmark_;
};

std::string summary_prompt(Client& client) {
  try {
    return client.call<GetSummarizer>({lectic_host}).prompt;
  } catch (const std::runtime_error&) {
    return "Answer with the summary alone.";
  }
}

void on_user_message(Client& client) {
  const bool wants_summary = !marked_lines(variable("USER_MESSAGE"), lectic_compact_marker).empty();
  Attachment out;
  if (const std::optional<fs::path> file = conversation_file()) {
    LecticSession(client, *file).user_message(file, wants_summary, out);
  } else if (count_variable("MESSAGES_LENGTH") == 1) {
    const std::string id = fmt::format("piped-{:x}-{:x}", current_time(), ::getpid());
    out.headers.push_back("session:" + id);
    LecticSession(client, id).user_message(file, wants_summary, out);
  }
  if (wants_summary) {
    out.headers.emplace_back("summarize");
    out.add(summary_prompt(client));
  }
  static_cast<void>(out.print());
}

void on_assistant_message(Client& client) {
  const std::string input = with_line_feeds(read_input());
  const LecticConversation conversation =
      read_lectic_conversation(input, variable("LECTIC_INTERLOCUTOR"));
  const std::optional<fs::path> file = conversation_file();
  const std::string id =
      file ? file->string()
           : conversation.session.value_or(
                 "piped-" + digest(fs::current_path().string().append(conversation.opening)));
  LecticSession(client, id).assistant_message(input, conversation, file);
}

/// Not needed, since the next assistant event shows the same call. This only tells the daemon
/// sooner.
void on_tool_use_post(Client& client) {
  const std::optional<fs::path> file = conversation_file();
  const json::value arguments = parse_json(variable("TOOL_ARGS"));
  const json::array* argv = member(arguments, "argv").if_array();
  if (!file || argv == nullptr || environment("TOOL_CALL_ERROR")) return;
  // Results of more than 64 KiB are withheld, and no error message is that long.
  if (!environment("TOOL_CALL_WARNING") &&
      variable("TOOL_CALL_RESULTS").find("<exitCode>0</exitCode>") == std::string::npos) {
    return;
  }
  const auto* verb = std::ranges::find(*argv, "activate", text_of);
  if (verb == argv->end() || std::next(verb) == argv->end()) return;
  const auto name = decode<std::string>(*std::next(verb));

  // This event names no interlocutor. The one that spoke last made the call.
  const auto latest = client.call<ListSessions>(
      {.limit = 1, .host = lectic_host, .id_prefix = file->string() + "#"});
  if (latest.sessions.empty()) return;
  client.report<ReportSkillLoaded>({.session = {lectic_host, latest.sessions.front().id},
                                    .name = name,
                                    .key = variable("TOOL_CALL_ID") + ":" + name});
}

}  // namespace

void lectic(Client& client, const Invocation& invocation) {
  const std::string_view event = invocation.event;
  if (event == "user_message" || event == "user_first") return on_user_message(client);
  if (event.starts_with("assistant_")) return on_assistant_message(client);
  if (event == "tool_use_post") return on_tool_use_post(client);
}

}  // namespace reprise::hook
