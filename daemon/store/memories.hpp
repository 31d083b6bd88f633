#pragma once

#include <string>
#include <vector>

#include "daemon/session/memory.hpp"
#include "daemon/session/session.hpp"
#include "daemon/session/task.hpp"
#include "daemon/store/database.hpp"

namespace reprise::store {

Memory load_memory(Database& db, const Session& session);
void save_memory(Database& db, const Session& session, const Memory& memory);

Task load_task(Database& db, const Session& session);
void save_task(Database& db, const Session& session, const Task& task);

/// The remembered skills that are or are not in the context, oldest load first, without reading any
/// body.
std::vector<std::string> skill_names(Database& db, const Session& session, bool loaded);

}  // namespace reprise::store
