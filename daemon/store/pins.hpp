#pragma once

#include <optional>
#include <string>
#include <vector>

#include "daemon/session/pin.hpp"
#include "daemon/store/database.hpp"

namespace reprise::store {

/// In place of a project's path, for the global pins.
inline constexpr const char* all_projects = "*";

/// Both give the oldest first, and read no file. `session` is a row.
std::vector<Pin> project_pins(Database& db, const std::string& project);
std::vector<Pin> session_pins(Database& db, std::int64_t session);

/// For the session if there is one, else for the project. Returns its row.
std::int64_t add_pin(Database& db, const std::string& project, std::optional<std::int64_t> session,
                     const Pin& pin);

void remove_pin(Database& db, const Pin& pin);

/// Whether any project has one.
bool has_project_pins(Database& db);

/// Both by its id.
void count_hold(Database& db, std::int64_t pin);
std::int64_t holds_by(Database& db, std::int64_t pin);

}  // namespace reprise::store
