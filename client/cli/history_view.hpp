// What was replayed, what was not, and why.
#pragma once

#include <string>

#include "client/audit/audit.hpp"
#include "client/cli/terminal.hpp"
#include "proto/session_queries.hpp"

namespace reprise {

/// "replayed catalog, alpha; left out pdf (budget)"
std::string outcome_of(const Compaction& compaction, const std::string& host);

/// Its compactions are counted from `first_number`.
void show_history(Page& page, const std::string& host, const GetHistory::Result& history,
                  std::int64_t first_number, Timestamp now);

/// The payloads word for word, then what is left out.
void show_audit(Page& page, const Audit& audit);

void show_replay(Page& page, const Replay& replay, const std::string& host);

}  // namespace reprise
