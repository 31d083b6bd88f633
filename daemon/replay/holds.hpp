#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "daemon/replay/fact.hpp"
#include "daemon/store/database.hpp"
#include "proto/event_methods.hpp"
#include "proto/pin_methods.hpp"

namespace reprise {

/// Decides which of the pins that a tool call matches hold it, and counts those.
class Holds {
 public:
  explicit Holds(Database& db) : db_(db) {}

  HoldCall::Result hold(Fact& fact, const HoldCall::Params& params);

  /// Looks for a sign that the model has been given the results of its calls.
  void follow(const Session& session, const ReportEvents::Params& params);

 private:
  /// A model makes several calls in one answer, and sees no reminder before the last has run.
  struct Unseen {
    std::set<std::int64_t> pins;
    std::set<std::string> calls;  ///< The digests of those that were held.
  };

  Database& db_;
  std::map<std::int64_t, Unseen> unseen_;  ///< By the session's row.
};

}  // namespace reprise
