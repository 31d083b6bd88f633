// Decides what events mean, for every host. Events in, observations out; no I/O.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <boost/describe.hpp>

#include "daemon/session/reconcile.hpp"
#include "daemon/session/words.hpp"
#include "daemon/tracker/calls.hpp"

namespace reprise {

/// What the record has last shown of the running turn.
enum class TurnStage : std::uint8_t { over, prompted, working, speaking };
BOOST_DESCRIBE_ENUM(TurnStage, over, prompted, working, speaking)

/// What the tracker remembers of a session from one call to the next.
struct TrackerState {
  Timestamp last_row = 0;  ///< These two are positions. See `Tracker::position_of`.
  Timestamp last_hook = 0;
  std::vector<OpenCall> calls;
  TurnStage stage = TurnStage::over;
  Timestamp turn_began = 0;
  bool turn_has_calls = false;
  std::string closing_words;  ///< Of the model's last message, until the user replies.
  /// From a compaction's row until the request after it: what that request is seen to hold.
  std::optional<FirstRequest> first_request;
  /// The session has gone on since the latest compaction's replay was planned.
  bool is_replay_outdated = false;
};
BOOST_DESCRIBE_STRUCT(TrackerState, (),
                      (last_row, last_hook, calls, stage, turn_began, turn_has_calls, closing_words,
                       first_request, is_replay_outdated))

/// What one event shows of the work.
struct Observations {
  /// How the turn before has ended, if this event is the first to show that.
  std::optional<TurnEnding> ending;
  bool ending_follows_work = false;
  std::optional<ReportedMessage> message;
  std::optional<Answer> answer;  ///< Not masked yet.
  TaskNews news;
  std::optional<ContextItem> text;  ///< One that is a skill, or may show one.
};

class Tracker {
 public:
  Tracker(TrackerState& state, const HostProfile& profile, Folders folders)
      : state_(state), profile_(profile), folders_(std::move(folders)) {}

  /// Gives the next event its place in the session. Each row's is after the last one's, whatever
  /// the clock did. Otherwise it is the event's time, so a row that reaches the disk late still
  /// comes before the hook that ran after it.
  Timestamp position_of(const Event& event, Timestamp now);

  /// Nothing comes of an event that is about the context and not the work.
  Observations track(const Event& event, Timestamp position);

  /// The running turn, or the last, has been undone.
  void forget_turn();

  /// Makes the state fit to be stored.
  void finish();

  /// What a context holds if it has the texts of these events.
  [[nodiscard]] std::vector<ContextItem> held_by(const Events& kept) const;

 private:
  void follow_turn(const Event& event, Timestamp position, Observations& seen);
  void end_turn(std::optional<event::EndedBy> by, Observations& seen);
  std::optional<ReportedMessage> message_in(const Event& event, Timestamp position);
  void note_call(const Event& event, const event::ToolCall& call);
  void note_result(const Event& event, const event::ToolResult& result, Observations& seen);

  TrackerState& state_;
  const HostProfile& profile_;
  Folders folders_;
  std::string last_message_;          ///< The model's, until it is needed as `closing_words`.
  std::vector<OpenCall> hook_calls_;  ///< A hook reports a call together with its result.
};

/// The payloads of Reprise's that `text` holds, by their opening tags.
std::vector<ContextItem> payloads_in(std::string_view text);

}  // namespace reprise
