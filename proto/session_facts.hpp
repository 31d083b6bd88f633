// The `session.*` methods by which a client reports what happened. docs/protocol.md has the rules.
#pragma once

#include <string_view>

#include "proto/fact.hpp"
#include "proto/nullable.hpp"
#include "proto/replay.hpp"
#include "proto/summarizer.hpp"
#include "proto/user_words.hpp"

namespace reprise {

struct ReportMessage : FactMethod {
  static constexpr std::string_view method = "session.message";
  struct Params {
    SessionRef session;
    std::optional<std::string> text;  ///< Never stored or spooled.
    std::optional<std::string> key;
    std::optional<UserWords> words;  ///< What the user typed, to be kept.
  };
  using Result = Replay;
};
BOOST_DESCRIBE_STRUCT(ReportMessage::Params, (), (session, text, key, words))

enum class Action : std::uint8_t { none, compact, other };
BOOST_DESCRIBE_ENUM(Action, none, compact, other)

struct ReportUsage : FactMethod {
  static constexpr std::string_view method = "session.usage";
  struct Params {
    SessionRef session;
    std::int64_t input_tokens = 0;  ///< Cached ones included.
    std::int64_t output_tokens = 0;
    std::optional<std::int64_t> cached_tokens;
    /// A request beside the conversation, such as a summarizer's: it counts in the totals only.
    std::optional<bool> auxiliary;
    /// Reported late: it was made before the latest compaction.
    std::optional<bool> before_compaction;
    std::optional<bool> estimated;  ///< The provider gave no figures.
    /// The model has more to do in this turn. Left out by a host that compacts by itself.
    std::optional<bool> more_work;
    std::optional<std::string> key;
  };
  struct Result {
    Nullable<std::int64_t> context_tokens;
    std::int64_t limit = 0;
    Action action = Action::none;
    std::optional<Summarizer> summarizer;  ///< With `compact`.
    bool repeat = false;
  };
};
BOOST_DESCRIBE_STRUCT(ReportUsage::Params, (),
                      (session, input_tokens, output_tokens, cached_tokens, auxiliary,
                       before_compaction, estimated, more_work, key))
BOOST_DESCRIBE_STRUCT(ReportUsage::Result, (), (context_tokens, limit, action, summarizer, repeat))

/// One model request, with the fields of `session.usage`.
struct Request {
  std::int64_t input_tokens = 0;
  std::int64_t output_tokens = 0;
  std::optional<std::int64_t> cached_tokens;
  std::optional<bool> auxiliary;
  std::optional<bool> before_compaction;
  std::optional<std::string> key;
  std::optional<Timestamp> at;
  std::optional<std::string> model;  ///< Unset: the session's.
  /// The size of the context afterwards, where the model has read it more than once.
  std::optional<std::int64_t> context_tokens;
};
BOOST_DESCRIBE_STRUCT(Request, (),
                      (input_tokens, output_tokens, cached_tokens, auxiliary, before_compaction,
                       key, at, model, context_tokens))

/// The usage of several requests, for a host that compacts by itself.
struct ReportRequests : FactMethod {
  static constexpr std::string_view method = "session.requests";
  static constexpr std::size_t most = 500;
  struct Params {
    SessionRef session;
    std::vector<Request> requests;  ///< Oldest first.
  };
  using Result = Receipt;
};
BOOST_DESCRIBE_STRUCT(ReportRequests::Params, (), (session, requests))

struct ReportCompacting : FactMethod {
  static constexpr std::string_view method = "session.compacting";
  using Params = EventParams;
  using Result = Receipt;
};

struct ReportCompactionFailed : FactMethod {
  static constexpr std::string_view method = "session.compaction_failed";
  struct Params {
    SessionRef session;
    std::string reason;
    std::optional<std::string> key;
    /// The key of a `session.compacted` that the host did not act on, whether or not it arrived.
    std::optional<std::string> compaction_key;
  };
  using Result = Receipt;
};
BOOST_DESCRIBE_STRUCT(ReportCompactionFailed::Params, (), (session, reason, key, compaction_key))

/// How a text reached the model.
enum class Channel : std::uint8_t {
  skill,         ///< The host loaded it from a skill's folder.
  command,       ///< The same for a text that has no folder, such as a slash command's.
  instructions,  ///< The host added a file of instructions, such as a subfolder's.
  output,        ///< It is a tool's result, in which the lines of any skill may stand.
};
BOOST_DESCRIBE_ENUM(Channel, skill, command, instructions, output)

/// Something in a host's history or context. A bare string is its name.
struct ContextItem {
  std::optional<std::string> name;
  std::optional<std::string> path;  ///< A skill's file or folder; it wins over the name.
  std::optional<Kind> kind;         ///< `skill` unless given.
  std::optional<std::string>
      text;  ///< A skill's body as the host loaded it; it wins over the file's.
  /// The host has only the start of this skill: so many characters.
  std::optional<std::int64_t> cut_at;
  std::optional<std::string> cut_after;  ///< The last words of that start, which say more exactly.
  /// In `loaded`: the host restored this skill at its last compaction, and will again.
  std::optional<bool> host_restores;
  /// Set if the item is from the host's own record. No text is then taken from the disk for it.
  std::optional<Channel> seen_as;
  std::optional<Timestamp> at;  ///< When the model was given it.
  /// The files that a command or an output may have come from. A path may be a shell's pattern.
  std::optional<std::vector<std::string>> files;
  /// Set if the host keeps a copy to restore: how many characters of it come before `text`.
  std::optional<std::int64_t> host_lead;

  static constexpr auto shorthand = &ContextItem::name;
};
BOOST_DESCRIBE_STRUCT(ContextItem, (),
                      (name, path, kind, text, cut_at, cut_after, host_restores, seen_as, at, files,
                       host_lead))

struct ReportCompacted : FactMethod {
  static constexpr std::string_view method = "session.compacted";
  struct Params {
    SessionRef session;
    std::optional<std::string> key;
    std::optional<std::vector<ContextItem>> kept;
    std::optional<std::string> handoff;  ///< A summary for the new context to begin with.
  };
  using Result = Replay;
};
BOOST_DESCRIBE_STRUCT(ReportCompacted::Params, (), (session, key, kept, handoff))

/// What the host's transcript shows of the first request after the latest compaction.
struct ConfirmReplay : FactMethod {
  static constexpr std::string_view method = "session.confirm";
  struct Params {
    SessionRef session;
    std::vector<std::string> injected;  ///< The texts that hooks added.
    std::vector<ContextItem> present;   ///< The skills that the host kept or restored.
    std::optional<Timestamp> until;     ///< When that request was answered.
    std::optional<std::string> key;
  };
  using Result = Receipt;
};
BOOST_DESCRIBE_STRUCT(ConfirmReplay::Params, (), (session, injected, present, until, key))

struct ReportSummary : FactMethod {
  static constexpr std::string_view method = "session.summary";
  struct Params {
    SessionRef session;
    std::string text;
    std::optional<std::string> key;
  };
  using Result = Receipt;
};
BOOST_DESCRIBE_STRUCT(ReportSummary::Params, (), (session, text, key))

struct ReportResumed : FactMethod {
  static constexpr std::string_view method = "session.resumed";
  using Params = EventParams;
  using Result = Receipt;
};

/// The session began as a copy of another of the same host.
struct ReportForked : FactMethod {
  static constexpr std::string_view method = "session.forked";
  struct Params {
    SessionRef session;
    std::string source;  ///< That one's id.
    std::optional<std::string> key;
    std::optional<Timestamp> until;  ///< The copy lacks what the source did after this time.
  };
  using Result = Receipt;
};
BOOST_DESCRIBE_STRUCT(ReportForked::Params, (), (session, source, key, until))

/// The user has undone the turns between two times.
struct ReportRewound : FactMethod {
  static constexpr std::string_view method = "session.rewound";
  struct Params {
    SessionRef session;
    Timestamp after = 0;  ///< When the last turn that stays had ended.
    Timestamp until = 0;  ///< When the last undone one had.
    /// The client follows this with `session.sync`, which says what the context holds.
    std::optional<bool> work_only;
    std::optional<std::string> key;
  };
  using Result = Receipt;
};
BOOST_DESCRIBE_STRUCT(ReportRewound::Params, (), (session, after, until, work_only, key))

struct SyncSession : FactMethod {
  static constexpr std::string_view method = "session.sync";
  struct Params {
    SessionRef session;
    std::optional<std::string> compaction_key;
    std::vector<ContextItem> loaded;  ///< Oldest first.
    std::vector<ContextItem> present;
    std::optional<std::string> key;
    std::optional<bool> keep_loaded;  ///< The session's skills stay, whatever `loaded` has.
  };
  using Result = Replay;
};
BOOST_DESCRIBE_STRUCT(SyncSession::Params, (),
                      (session, compaction_key, loaded, present, key, keep_loaded))

struct TakePending : FactMethod {
  static constexpr std::string_view method = "session.pending";
  using Params = SessionParams;
  using Result = Replay;
};

struct TakeContext : FactMethod {
  static constexpr std::string_view method = "session.context";
  using Params = SessionParams;
  using Result = Replay;
};

struct DeleteSession : FactMethod {
  static constexpr std::string_view method = "session.delete";
  struct Params {
    SessionRef session;
    std::optional<Timestamp> at;  ///< Facts from before this time are dropped when they arrive.
    /// Report it as an error if a small database cannot be rewritten at once.
    std::optional<bool> thorough;
  };
  struct Result {
    std::int64_t deleted = 0;  ///< The session and its descendants.
  };
};
BOOST_DESCRIBE_STRUCT(DeleteSession::Params, (), (session, at, thorough))
BOOST_DESCRIBE_STRUCT(DeleteSession::Result, (), (deleted))

/// The session goes on with Reprise turned off. What its record has gained by then is not stored.
struct ReportOff : FactMethod {
  static constexpr std::string_view method = "session.off";
  struct Params {
    SessionRef session;
    std::optional<Timestamp> at;
  };
  using Result = Nothing;
};
BOOST_DESCRIBE_STRUCT(ReportOff::Params, (), (session, at))

/// Erases a text from a session, its children, and the sessions that share its work.
struct WithdrawText {
  static constexpr std::string_view method = "session.withdraw";
  struct Params {
    SessionRef session;
    std::string matching;
    std::optional<bool> dry_run;  ///< It erases nothing, and says what it would.
  };
  struct Result {
    std::int64_t messages = 0;
    std::int64_t commands = 0;
    std::int64_t findings = 0;
    std::vector<std::string> pins;  ///< The session's that hold the text too. They stay.
    std::optional<std::vector<std::string>> texts;  ///< In a dry run: those that would go.
  };
};
BOOST_DESCRIBE_STRUCT(WithdrawText::Params, (), (session, matching, dry_run))
BOOST_DESCRIBE_STRUCT(WithdrawText::Result, (), (messages, commands, findings, pins, texts))

}  // namespace reprise
