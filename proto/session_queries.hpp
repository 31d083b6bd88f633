// The `session.*` methods that change nothing.
#pragma once

#include <string_view>

#include "proto/fact.hpp"
#include "proto/nullable.hpp"
#include "proto/replay.hpp"
#include "proto/user_words.hpp"

namespace reprise {

struct Usage {
  /// Input plus output of the newest request; null from a compaction until the next request.
  Nullable<std::int64_t> context_tokens;
  std::int64_t input_tokens = 0;
  std::int64_t output_tokens = 0;
  std::int64_t cached_tokens = 0;
  std::optional<bool> estimated;  ///< True if the newest figures are an estimate.
};
BOOST_DESCRIBE_STRUCT(Usage, (),
                      (context_tokens, input_tokens, output_tokens, cached_tokens, estimated))

/// Whether a compaction that comes at `compacts_at` tokens is worth a warning.
constexpr bool is_near(std::int64_t tokens, std::int64_t compacts_at) {
  return tokens >= compacts_at * 85 / 100;
}

struct FailedCompaction {
  Timestamp time = 0;
  std::string reason;
};
BOOST_DESCRIBE_STRUCT(FailedCompaction, (), (time, reason))

struct SessionInfo {
  std::string host;
  std::string id;
  std::string directory;
  std::optional<std::string> parent;
  std::optional<boost::json::value> model;
  std::optional<std::string> agent;
  std::optional<std::int64_t> context_window;
  bool setup_complete = false;
  std::int64_t epoch = 0;
  std::int64_t compactions = 0;  ///< Without those that a revert undid.
  bool compacting = false;
  std::int64_t owed = 0;                   ///< Injections that no client has taken yet.
  std::vector<std::string> loaded_skills;  ///< Oldest load first.
  std::vector<std::string> absent_skills;  ///< Remembered, but not in the context now.
  Usage usage;
  std::int64_t limit = 0;
  Timestamp created = 0;
  Timestamp updated = 0;
  std::optional<Timestamp> resumed;
  std::optional<std::string> compaction_key;  ///< Of the compaction that the context starts from.
  std::optional<FailedCompaction> failure;    ///< The last one, if no compaction has followed it.
  std::optional<std::string> waiting;         ///< Why it does not compact, though at its limit.
  std::optional<boost::json::value> bookmark;
  std::optional<std::string> title;         ///< The start of the user's opening request.
  std::optional<std::string> branch;        ///< Of git, at the latest message.
  std::optional<std::int64_t> compacts_at;  ///< The context size at which one is expected.
  std::optional<bool> attended;
};
BOOST_DESCRIBE_STRUCT(SessionInfo, (),
                      (host, id, directory, parent, model, agent, context_window, setup_complete,
                       epoch, compactions, compacting, owed, loaded_skills, absent_skills, usage,
                       limit, created, updated, resumed, compaction_key, failure, waiting, bookmark,
                       title, branch, compacts_at, attended))

struct GetSession {
  static constexpr std::string_view method = "session.get";
  using Params = SessionParams;
  using Result = SessionInfo;
};

struct ListSessions {
  static constexpr std::string_view method = "session.list";
  struct Params {
    std::optional<std::int64_t> limit;
    std::optional<std::string> cursor;
    std::optional<std::string> host;
    std::optional<std::string> directory;  ///< Sessions of this directory's project.
    std::optional<std::string> id;
    std::optional<std::string> id_prefix;
    std::optional<bool> children;  ///< False leaves child sessions out.
  };
  struct Result {
    std::vector<SessionInfo> sessions;  ///< Most recently active first.
    std::optional<std::string> next_cursor;
  };
};
BOOST_DESCRIBE_STRUCT(ListSessions::Params, (),
                      (limit, cursor, host, directory, id, id_prefix, children))
BOOST_DESCRIBE_STRUCT(ListSessions::Result, (), (sessions, next_cursor))

/// Where an item's kind would mislead a person.
enum class ItemForm : std::uint8_t {
  file,  ///< Of the kind `skill`: a reference file, or a folder's instructions.
  note,  ///< Of the kind `pins`: the model's own.
};
BOOST_DESCRIBE_ENUM(ItemForm, file, note)

struct ReplayedItem {
  Kind kind = Kind::skill;
  std::optional<std::string> name;
  std::int64_t tokens = 0;
  bool delivered = false;  ///< A client has taken it.
  std::optional<ItemForm> form;
};
BOOST_DESCRIBE_STRUCT(ReplayedItem, (), (kind, name, tokens, delivered, form))

struct Compaction {
  std::int64_t epoch = 0;  ///< The one that it began.
  Timestamp time = 0;
  Nullable<std::int64_t> tokens_before;
  Nullable<std::int64_t> tokens_after;  ///< Of the first request after it.
  std::vector<ReplayedItem> replayed;
  std::vector<Omission> omitted;
  bool inferred = false;  ///< Found in the host's history, not seen as it happened.
  bool undone = false;    ///< The session was reverted to before it.
  std::optional<std::string> summary;
  /// Whether all of it was found in the host's context. Unset if that has not been looked at.
  std::optional<bool> confirmed;
  std::vector<std::string> missing;      ///< What was not found, and so was owed again.
  std::optional<std::string> unchecked;  ///< Why `confirmed` is unset.
};
BOOST_DESCRIBE_STRUCT(Compaction, (),
                      (epoch, time, tokens_before, tokens_after, replayed, omitted, inferred,
                       undone, summary, confirmed, missing, unchecked))

/// What a session was given of another's work, to begin with.
struct Continued {
  std::string host;  ///< These two are the other session's.
  std::string id;
  Timestamp time = 0;
  std::vector<ReplayedItem> replayed;
  std::vector<Omission> omitted;
};
BOOST_DESCRIBE_STRUCT(Continued, (), (host, id, time, replayed, omitted))

struct GetHistory {
  static constexpr std::string_view method = "session.history";
  struct Params {
    SessionRef session;
    /// At most so many failures, and so many compactions that are not undone, without summaries.
    std::optional<std::int64_t> limit;
  };
  struct Result {
    std::vector<Compaction> compactions;  ///< Oldest first.
    std::vector<FailedCompaction> failures;
    std::optional<Continued> continued;
  };
};
BOOST_DESCRIBE_STRUCT(GetHistory::Params, (), (session, limit))
BOOST_DESCRIBE_STRUCT(GetHistory::Result, (), (compactions, failures, continued))

struct ContextSize {
  Timestamp time = 0;
  std::int64_t epoch = 0;
  std::int64_t tokens = 0;
};
BOOST_DESCRIBE_STRUCT(ContextSize, (), (time, epoch, tokens))

struct GetTimeline {
  static constexpr std::string_view method = "session.timeline";
  using Params = SessionParams;
  struct Result {
    std::vector<ContextSize> requests;  ///< The latest 1,000, oldest first.
  };
};
BOOST_DESCRIBE_STRUCT(GetTimeline::Result, (), (requests))

/// The turns between two times, which the user has undone.
struct UndoneTurns {
  Timestamp after = 0;
  Timestamp until = 0;

  bool operator==(const UndoneTurns&) const = default;

  [[nodiscard]] bool has(Timestamp time) const { return time > after && time <= until; }
};
BOOST_DESCRIBE_STRUCT(UndoneTurns, (), (after, until))

/// What a reader of the host's own record must know, to show only what the conversation holds.
struct GetWords {
  static constexpr std::string_view method = "session.words";
  struct Params {
    SessionRef session;
    std::optional<bool> as_typed;  ///< For the session's own model, which gets no masks.
  };
  struct Result {
    std::vector<UserWords> words;  ///< Oldest first. One that is not kept has an empty text.
    std::vector<UndoneTurns> undone;
  };
};
BOOST_DESCRIBE_STRUCT(GetWords::Params, (), (session, as_typed))
BOOST_DESCRIBE_STRUCT(GetWords::Result, (), (words, undone))

/// The start of a session's record, which the user has had forgotten or has run with Reprise off.
struct RecordGap {
  std::string host;
  std::string id;
  std::optional<Timestamp> until;  ///< Unset: all of the record.
};
BOOST_DESCRIBE_STRUCT(RecordGap, (), (host, id, until))

/// For a reader of the hosts' records. The sessions need not be known.
struct ListGaps {
  static constexpr std::string_view method = "session.gaps";
  struct Params {
    std::vector<SessionRef> sessions;
  };
  struct Result {
    std::vector<RecordGap> gaps;
  };
};
BOOST_DESCRIBE_STRUCT(ListGaps::Params, (), (sessions))
BOOST_DESCRIBE_STRUCT(ListGaps::Result, (), (gaps))

struct PreviewReplay {
  static constexpr std::string_view method = "session.preview";
  using Params = SessionParams;
  using Result = Replay;
};

enum class LossKind : std::uint8_t { skill, message, decision, check };
BOOST_DESCRIBE_ENUM(LossKind, skill, message, decision, check)

/// Something that the host did not keep through a compaction, and that its summary lacks.
struct Loss {
  LossKind kind = LossKind::message;
  std::string key;   ///< The same at each compaction that lacks it.
  std::string text;  ///< Its name, or its start. Masked.
  bool restored = false;
};
BOOST_DESCRIBE_STRUCT(Loss, (), (kind, key, text, restored))

/// Of the latest compaction, while the session has not gone on.
struct GetLosses {
  static constexpr std::string_view method = "session.losses";
  using Params = SessionParams;
  struct Result {
    std::vector<Loss> losses;
    bool has_summary =
        false;  ///< Without one, any of them may be in a summary that cannot be read.
  };
};
BOOST_DESCRIBE_STRUCT(GetLosses::Result, (), (losses, has_summary))

}  // namespace reprise
