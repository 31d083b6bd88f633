// What was replayed, what was not, and why.
#pragma once

#include <string>

#include "client/cli/terminal.hpp"
#include "proto/session_queries.hpp"

namespace reprise {

/// "replayed catalog, alpha; left out pdf (budget)"
std::string outcome_of(const Compaction& compaction);

void show_history(Page& page, const SessionInfo& session, const GetHistory::Result& history,
                  Timestamp now);

/// The payloads word for word, then what is left out.
void show_replay(Page& page, const Replay& replay);

}  // namespace reprise
