// Every payload that was planned, and whether a client has taken it. All but `find_injection` and
// `opening_of` act on the session's current epoch.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "daemon/session/session.hpp"
#include "daemon/store/database.hpp"
#include "proto/replay.hpp"

namespace reprise::store {

enum class InjectionState : std::uint8_t {
  owed,
  issued,
  answered,  ///< Issued as the answer to `skills.load`, which a host keeps by itself.
  dropped,
};
BOOST_DESCRIBE_ENUM(InjectionState, owed, issued, answered, dropped)

/// Stores it as owed and returns its id. An `opening` is part of the replay that begins an epoch.
std::int64_t add_injection(Database& db, const Session& session, const Injection& injection,
                           bool opening);

Injection find_injection(Database& db, std::int64_t id);

/// Oldest first.
std::vector<Injection> injections_in(Database& db, const Session& session, InjectionState state);

std::int64_t next_part_number(Database& db, const Session& session);

bool is_opening(Database& db, const Injection& injection);

bool issued_after(Database& db, const Injection& injection, Timestamp time);

std::int64_t count_owed(Database& db, const Session& session);

/// Whether some of the replay that began this epoch is still owed.
bool opening_is_owed(Database& db, const Session& session);

/// Also stores the injection's anchor. `call` is the call whose answer carries it.
void set_state(Database& db, const Injection& injection, InjectionState state,
               const std::optional<std::string>& call = {});

/// Makes what `call` carried owed again.
void take_back(Database& db, const Session& session, const std::string& call);

/// No copy of this skill that has been planned so far is owed, even if it is taken back.
void supersede_skill(Database& db, const Session& session, const std::string& name);

/// The host kept its context: this epoch's opening is dropped, and the last one's injections go on.
void resume_previous_epoch(Database& db, const Session& session);

/// The pieces of one text count as one item.
std::vector<ReplayedItem> opening_of(Database& db, const Session& session, std::int64_t epoch);

}  // namespace reprise::store
