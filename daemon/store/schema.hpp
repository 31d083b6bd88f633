// The database's formats, and the way from each to the next.
#pragma once

#include <cstddef>

#include "daemon/store/database.hpp"

namespace reprise::store {

std::size_t latest_format();

/// 0 for an empty database.
std::size_t format_of(Database& db);

/// Brings an earlier format up to the latest, in one transaction.
void migrate(Database& db);

}  // namespace reprise::store
