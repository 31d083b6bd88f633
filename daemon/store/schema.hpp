// The database's formats, and the way from each to the next.
#pragma once

#include <cstddef>
#include <functional>

#include "daemon/store/database.hpp"

namespace reprise::store {

std::size_t latest_format();

/// 0 for an empty database.
std::size_t format_of(Database& db);

/// Brings an earlier format up to the latest, in one transaction. For an empty database, that
/// includes `fill_new`.
void migrate(Database& db, const std::function<void()>& fill_new = {});

}  // namespace reprise::store
