#pragma once

#include <optional>
#include <string>
#include <vector>

#include "daemon/session/pin.hpp"
#include "daemon/store/database.hpp"

namespace reprise::store {

/// The project's, then those of the session with that row; oldest first. A file is not read.
std::vector<Pin> load_pins(Database& db, const std::string& project,
                           std::optional<std::int64_t> session);

void add_pin(Database& db, const std::string& project, std::optional<std::int64_t> session,
             const Pin& pin);
void remove_pin(Database& db, const Pin& pin);

}  // namespace reprise::store
