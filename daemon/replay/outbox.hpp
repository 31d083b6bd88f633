// Hands what is owed to the client that asks for it.
#pragma once

#include <vector>

#include "daemon/replay/fact.hpp"
#include "daemon/session/state.hpp"
#include "daemon/store/database.hpp"

namespace reprise {

/// A Replay for `session` with nothing in it yet.
Replay empty_replay(const Session& session, bool repeat);

/// What a transition that is not stored would owe.
Replay as_preview(Outcome outcome);

/// All that is owed, or the part of it that the fact asks for, which from now on counts as issued.
/// `omitted` is what the fact's own plan left out.
Replay hand_over(Database& db, const Fact& fact, std::vector<Omission> omitted = {});

}  // namespace reprise
