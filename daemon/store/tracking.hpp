// What following a host's record leaves: the tracker's state, marks, and the rows that were
// skipped.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "daemon/session/session.hpp"
#include "daemon/store/database.hpp"
#include "daemon/tracker/tracker.hpp"
#include "proto/problem.hpp"

namespace reprise::store {

TrackerState load_tracker(Database& db, const Session& session);
void save_tracker(Database& db, const Session& session, const TrackerState& state);

/// A mark that is known keeps its position, and the result is false.
bool add_mark(Database& db, const Session& session, std::string_view name, Timestamp position);
std::optional<Timestamp> find_mark(Database& db, const Session& session, std::string_view name);
void remove_marks_after(Database& db, const Session& session, Timestamp position);

/// Gives a fork the marks and the compactions' keys that its source had up to a position, since its
/// record may hold copies of those rows.
void copy_marks(Database& db, const Session& source, const Session& fork, Timestamp until);

void count_skipped_row(Database& db, const Session& session, const event::RowSkipped& row,
                       Timestamp time);

/// The kinds of row that hosts have written since `since`, and that were too large or often not
/// understood.
std::vector<Problem> skipped_rows(Database& db, Timestamp since);

}  // namespace reprise::store
