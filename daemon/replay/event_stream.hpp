// Applies a session's events, in their order. The tracker says what they show of the work. Those
// about the context go to the same handlers as an integrator's facts.
#pragma once

#include "daemon/replay/activity.hpp"
#include "daemon/replay/attempts.hpp"
#include "daemon/replay/branches.hpp"
#include "daemon/replay/epochs.hpp"
#include "daemon/replay/holds.hpp"
#include "daemon/replay/loads.hpp"
#include "daemon/replay/transcripts.hpp"
#include "daemon/replay/turns.hpp"
#include "proto/event_methods.hpp"

namespace reprise {

class EventStream {
 public:
  struct Handlers {
    Database& db;
    const LiveSettings& settings;
    Activity& activity;
    Attempts& attempts;
    Branches& branches;
    Epochs& epochs;
    Holds& holds;
    Loads& loads;
    Turns& turns;
    Transcripts& transcripts;
  };

  explicit EventStream(const Handlers& handlers) : handlers_(handlers) {}

  [[nodiscard]] GetCursor::Result cursor(const SessionParams& params) const;
  ReportEvents::Result report(Fact& fact, const ReportEvents::Params& params) const;

 private:
  Handlers handlers_;
};

}  // namespace reprise
