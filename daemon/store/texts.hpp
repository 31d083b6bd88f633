// Large texts, stored once however many sessions use them.
#pragma once

#include <cstdint>
#include <string_view>

#include "daemon/session/session.hpp"
#include "daemon/store/database.hpp"

namespace reprise::store {

/// FNV-1a. It is stored, so it must be the same in every build, which `std::hash` is not.
std::int64_t stable_hash(std::string_view text);

/// The row of `text`, which now lasts at least as long as `session`.
std::int64_t intern(Database& db, const Session& session, std::string_view text);

}  // namespace reprise::store
