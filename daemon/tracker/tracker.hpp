// Decides what events mean, for every host. Events in, observations out; no I/O.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <boost/describe.hpp>

#include "daemon/session/reconcile.hpp"
#include "daemon/tracker/calls.hpp"

namespace reprise {

/// What the tracker remembers of a session from one call to the next.
struct TrackerState {
  Timestamp last_row = 0;  ///< These two are positions. See `Tracker::position_of`.
  Timestamp last_hook = 0;
  std::vector<OpenCall> calls;
  /// From a compaction's row until the request after it: what that request is seen to hold.
  std::optional<FirstRequest> first_request;
  /// The session has gone on since the latest compaction's replay was planned.
  bool is_replay_outdated = false;
};
BOOST_DESCRIBE_STRUCT(TrackerState, (),
                      (last_row, last_hook, calls, first_request, is_replay_outdated))

/// What one event shows of the work.
struct Observations {
  ReportActivity::Params activity;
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

  /// What a context holds if it has the texts of these events.
  [[nodiscard]] std::vector<ContextItem> held_by(const Events& kept) const;

 private:
  void note_call(const Event& event, const event::ToolCall& call);
  void note_result(const Event& event, const event::ToolResult& result, Observations& seen);

  TrackerState& state_;
  const HostProfile& profile_;
  Folders folders_;
  std::vector<OpenCall> hook_calls_;  ///< A hook reports a call together with its result.
};

/// The payloads of Reprise's that `text` holds, by their opening tags.
std::vector<ContextItem> payloads_in(std::string_view text);

}  // namespace reprise
