// What happens in a session, in the same terms for every host.
//
// A host's reader makes events of the rows of its record, and its adapter makes them of a hook's
// input. Both only translate. The daemon's tracker decides what the events mean.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <boost/describe.hpp>

#include "proto/activity.hpp"
#include "proto/codec.hpp"
#include "proto/session_facts.hpp"

namespace reprise {

struct Event;
using Events = std::vector<Event>;

namespace event {

/// A point in the record, which a rewind or a fork may name by this event's id.
struct Mark {
  static constexpr std::string_view type = "mark";
};
BOOST_DESCRIBE_STRUCT(Mark, (), ())

/// What the record says of the session itself. The fields are those of SessionRef.
struct SessionDescribed {
  static constexpr std::string_view type = "session_described";
  std::optional<std::string> directory;  ///< Only for a session that no hook has named one for.
  std::optional<std::string> model;
  std::optional<std::int64_t> context_window;
  std::optional<std::string> recall_tool;
  std::optional<bool> attended;  ///< Only for a session of which no hook has said it.
};
BOOST_DESCRIBE_STRUCT(SessionDescribed, (),
                      (directory, model, context_window, recall_tool, attended))

/// The host is about to send a prompt, or has started: the moment for what the context lacks.
struct PromptSubmitted {
  static constexpr std::string_view type = "prompt_submitted";
  std::optional<std::string> text;  ///< To suggest skills by. Never stored or spooled.
};
BOOST_DESCRIBE_STRUCT(PromptSubmitted, (), (text))

/// The model has been given the prompt of this turn. See `UserWords::unless_blocked`.
struct PromptAccepted {
  static constexpr std::string_view type = "prompt_accepted";
  std::string turn;
};
BOOST_DESCRIBE_STRUCT(PromptAccepted, (), (turn))

/// What the user typed, as the model got it. The fields are those of UserWords.
struct UserMessage {
  static constexpr std::string_view type = "user_message";
  std::string text;
  std::optional<std::string> fingerprint;
  std::optional<bool> joins_turn;
  std::optional<Fidelity> fidelity;
  std::optional<std::string> unless_blocked;
};
BOOST_DESCRIBE_STRUCT(UserMessage, (), (text, fingerprint, joins_turn, fidelity, unless_blocked))

enum class Decision : std::uint8_t { answer, approval, refusal, shell_command };
BOOST_DESCRIBE_ENUM(Decision, answer, approval, refusal, shell_command)

/// What the user said anywhere but in a prompt.
struct UserDecision {
  static constexpr std::string_view type = "user_decision";
  Decision decision = Decision::answer;
  std::string text;                     ///< The answer, the note, the reason or the command.
  std::optional<std::string> question;  ///< That an answer is to.
  /// The tool call that was approved or refused. This event comes before that call's result.
  std::optional<std::string> call;
};
BOOST_DESCRIBE_STRUCT(UserDecision, (), (decision, text, question, call))

struct PlanApproved {
  static constexpr std::string_view type = "plan_approved";
  std::string text;
};
BOOST_DESCRIBE_STRUCT(PlanApproved, (), (text))

/// What the host keeps the model working towards. Empty once it is reached or dropped.
struct GoalChanged {
  static constexpr std::string_view type = "goal_changed";
  std::string text;
};
BOOST_DESCRIBE_STRUCT(GoalChanged, (), (text))

/// What the model wrote to the user.
struct ModelMessage {
  static constexpr std::string_view type = "model_message";
  std::string text;
};
BOOST_DESCRIBE_STRUCT(ModelMessage, (), (text))

/// Its result has the same id. The host's profile says what the tool does.
struct ToolCall {
  static constexpr std::string_view type = "tool_call";
  std::string tool;
  json::value arguments;
  std::optional<std::string> directory;  ///< Where its relative paths start. Unset: the session's.
};
BOOST_DESCRIBE_STRUCT(ToolCall, (), (tool, arguments, directory))

enum class CallEnd : std::uint8_t { succeeded, failed, not_run };
BOOST_DESCRIBE_ENUM(CallEnd, succeeded, failed, not_run)

struct ToolResult {
  static constexpr std::string_view type = "tool_result";
  std::string text;            ///< Without the lines in which the host states the fields below.
  std::optional<CallEnd> end;  ///< Unset if the host has not said, or `exit` says it.
  std::optional<std::int64_t> exit;
  std::optional<std::string> job;   ///< The host's id for a command that goes on running.
  std::optional<std::string> todo;  ///< The host's id for a todo that the call has added.
  /// The model was not given `text`, as when a script made the call.
  std::optional<bool> unseen;
};
BOOST_DESCRIBE_STRUCT(ToolResult, (), (text, end, exit, job, todo, unseen))

/// A text that the model was given without calling for it: an attached file, the output of the
/// user's own command, or a notification.
struct Attachment {
  static constexpr std::string_view type = "attachment";
  std::string text;
  std::optional<std::string> origin;  ///< The path, the command or the prompt that brought it.
  std::optional<std::string> directory;
};
BOOST_DESCRIBE_STRUCT(Attachment, (), (text, origin, directory))

/// A skill, a command or a file of instructions that the host has loaded.
struct Instructions {
  static constexpr std::string_view type = "instructions";
  Channel channel = Channel::skill;
  std::optional<std::string> name;
  std::optional<std::string> path;
  std::optional<std::string> text;                ///< Unset if the host has no record of it.
  std::optional<std::vector<std::string>> files;  ///< Where a command's file may be.
  /// Set if the host keeps a copy to restore: how many characters of that come before `text`.
  std::optional<std::int64_t> copy_offset;
  std::optional<bool> restored;  ///< This is that copy, after a compaction.
  /// The copy is cut short: its last words. `text` is then only the start.
  std::optional<std::string> cut_after;
  /// The user may only have written its name. That counts for one that the host lists.
  std::optional<bool> only_named;
};
BOOST_DESCRIBE_STRUCT(Instructions, (),
                      (channel, name, path, text, files, copy_offset, restored, cut_after,
                       only_named))

/// A text that some hook has added to the context.
struct Injected {
  static constexpr std::string_view type = "injected";
  std::string text;
};
BOOST_DESCRIBE_STRUCT(Injected, (), (text))

/// News of a command that runs in the background. One that is not known is passed over.
struct JobChanged {
  static constexpr std::string_view type = "job_changed";
  std::string job;
  RunState state = RunState::ended;
  std::optional<bool> failed;  ///< Unset if the host has not said, or `exit` says it.
  std::optional<std::int64_t> exit;
  std::optional<std::string> output;
};
BOOST_DESCRIBE_STRUCT(JobChanged, (), (job, state, failed, exit, output))

struct SubagentChanged {
  static constexpr std::string_view type = "subagent_changed";
  Subagent subagent;
};
BOOST_DESCRIBE_STRUCT(SubagentChanged, (), (subagent))

/// The whole list, where the host states it apart from any tool call.
struct TodosChanged {
  static constexpr std::string_view type = "todos_changed";
  std::vector<Todo> todos;
};
BOOST_DESCRIBE_STRUCT(TodosChanged, (), (todos))

/// The figures of one model request. For one id, the last count.
struct Usage {
  static constexpr std::string_view type = "usage";
  Request request;
};
BOOST_DESCRIBE_STRUCT(Usage, (), (request))

enum class EndedBy : std::uint8_t { model, user, error };
BOOST_DESCRIBE_ENUM(EndedBy, model, user, error)

struct TurnEnded {
  static constexpr std::string_view type = "turn_ended";
  std::optional<EndedBy> by;  ///< Unset if it is only known that no turn is running.
};
BOOST_DESCRIBE_STRUCT(TurnEnded, (), (by))

struct CompactionBegan {
  static constexpr std::string_view type = "compaction_began";
};
BOOST_DESCRIBE_STRUCT(CompactionBegan, (), ())

/// One without an id is a hook's, whose row will have the id.
struct CompactionEnded {
  static constexpr std::string_view type = "compaction_ended";
  /// The earlier events whose texts are still in the context. A UserMessage needs only its
  /// fingerprint, and with neither that nor a text it stands for all of them.
  Events kept;
};
BOOST_DESCRIBE_STRUCT(CompactionEnded, (), (kept))

/// It also takes back a CompactionEnded with the same id.
struct CompactionFailed {
  static constexpr std::string_view type = "compaction_failed";
  std::string reason;
};
BOOST_DESCRIBE_STRUCT(CompactionFailed, (), (reason))

/// The summary of the latest compaction. A hook's wins over the record's.
struct Summarized {
  static constexpr std::string_view type = "summarized";
  std::string text;
};
BOOST_DESCRIBE_STRUCT(Summarized, (), (text))

/// Text has left the context without a compaction.
struct ContextTrimmed {
  static constexpr std::string_view type = "context_trimmed";
  Events kept;  ///< All that is left, as in CompactionEnded.
  /// `kept` also has all that is left of what hooks added, so what it lacks of that is owed again.
  std::optional<bool> with_injected;
};
BOOST_DESCRIBE_STRUCT(ContextTrimmed, (), (kept, with_injected))

/// The user has changed or dropped earlier messages. Unlike a rewind, it leaves the work as it is.
struct MessagesEdited {
  static constexpr std::string_view type = "messages_edited";
  std::vector<std::string> remaining;  ///< The ids of those that still count.
};
BOOST_DESCRIBE_STRUCT(MessagesEdited, (), (remaining))

/// All that came after a Mark is undone.
struct Rewound {
  static constexpr std::string_view type = "rewound";
  std::optional<std::string> to;  ///< Unset: the start.
  /// It is no rewind unless `to` comes before this Mark, since parallel calls branch too.
  std::optional<std::string> if_before;
};
BOOST_DESCRIBE_STRUCT(Rewound, (), (to, if_before))

/// The session began as a copy of another of the same host.
struct Forked {
  static constexpr std::string_view type = "forked";
  std::string source;
  std::optional<std::string> until;  ///< The source's Mark at which the copy ends.
};
BOOST_DESCRIBE_STRUCT(Forked, (), (source, until))

struct Resumed {
  static constexpr std::string_view type = "resumed";
};
BOOST_DESCRIBE_STRUCT(Resumed, (), ())

/// As `session.claim`.
struct CallClaimed {
  static constexpr std::string_view type = "call_claimed";
  std::string claim;
  std::optional<bool> release;
};
BOOST_DESCRIBE_STRUCT(CallClaimed, (), (claim, release))

/// In bytes. A longer row is passed over.
inline constexpr std::int64_t largest_row = std::int64_t{32} << 20U;

enum class SkipCause : std::uint8_t { unknown, too_large, unreadable };
BOOST_DESCRIBE_ENUM(SkipCause, unknown, too_large, unreadable)

/// A row that could not be read. One that a reader knows to be of no use makes no event.
struct RowSkipped {
  static constexpr std::string_view type = "row_skipped";
  SkipCause cause = SkipCause::unknown;
  std::string kind;  ///< The host's word for an unknown one.
};
BOOST_DESCRIBE_STRUCT(RowSkipped, (), (cause, kind))

using Any =
    std::variant<Mark, SessionDescribed, PromptSubmitted, PromptAccepted, UserMessage, UserDecision,
                 PlanApproved, GoalChanged, ModelMessage, ToolCall, ToolResult, Attachment,
                 Instructions, Injected, JobChanged, SubagentChanged, TodosChanged, Usage,
                 TurnEnded, CompactionBegan, CompactionEnded, CompactionFailed, Summarized,
                 ContextTrimmed, MessagesEdited, Rewound, Forked, Resumed, CallClaimed, RowSkipped>;

}  // namespace event

/// In JSON, the members of `what` stand beside the others, and `type` names it.
struct Event {
  event::Any what;
  std::optional<std::string> id;  ///< The host's own. A hook's event and a row's share it.
  std::optional<Timestamp> at;  ///< The order of events is that of the record, whatever this says.
  bool from_hook = false;

  template <class What>
  [[nodiscard]] const What* as() const {
    return std::get_if<What>(&what);
  }

  [[nodiscard]] json::value to_json() const;
  void from_json(const json::value& in, const codec::Path& path);
};

/// The id of a message, by which its hook's event and its row are known to be the same.
std::string message_id(std::string_view turn, std::string_view text);

/// Whether a call may be meant to show a skill, by any of its strings. It errs towards true.
bool may_read_skill(const event::ToolCall& call);

}  // namespace reprise
