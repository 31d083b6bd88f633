#pragma once

#include <utility>

#include "daemon/replay/fact.hpp"
#include "daemon/store/state.hpp"

namespace reprise {

/// One fact's change to its session: `before` goes through a transition, and `commit` stores what
/// comes out.
class StateChange {
 public:
  StateChange(Database& db, Fact& fact, store::Texts texts = store::Texts::without)
      : db_(db), fact_(fact), before_(store::load_state(db, fact.session, texts)) {}

  [[nodiscard]] const SessionState& before() const { return before_; }

  /// Returns `after`, with the ids that its new injections have been given.
  SessionState commit(SessionState after) {
    store::save_state(db_, before_, after);
    fact_.session = after.session;
    return after;
  }

 private:
  Database& db_;
  Fact& fact_;
  SessionState before_;
};

}  // namespace reprise
