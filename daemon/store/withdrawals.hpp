// Reaches the copies of a text that lie outside a session's state.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "daemon/session/session.hpp"
#include "daemon/session/task.hpp"
#include "daemon/store/database.hpp"

namespace reprise::store {

/// The sessions that `ref` is linked to by one step: its children, its forks, those that continue
/// it, and the ones that it is a fork or a continuation of.
std::vector<SessionRef> linked_sessions(Database& db, const SessionRef& ref);

/// Applies `change` to each of the session's large texts, but for those of pins that are in force.
/// It is told whether the text is a summary, or a payload that is made of the thread.
void rewrite_texts(Database& db, const Session& session,
                   const std::function<std::string(const std::string&, bool of_thread)>& change);

/// The same for the tasks that are kept in case of a rewind.
void rewrite_earlier_tasks(Database& db, const Session& session,
                           const std::function<Task(Task)>& change);

/// Clears the names and reasons in the session's history that hold `text`.
void clear_mentions(Database& db, const Session& session, std::string_view text);

}  // namespace reprise::store
