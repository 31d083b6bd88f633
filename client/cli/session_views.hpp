#pragma once

#include <optional>
#include <span>
#include <vector>

#include "client/cli/terminal.hpp"
#include "proto/daemon_methods.hpp"
#include "proto/session_queries.hpp"

namespace reprise {

struct SessionReport {
  SessionInfo session;
  GetHistory::Result history;
};

/// Against the model's window, or the compaction limit where that is unknown.
Cell context_bar(const SessionInfo& session);

void show_status(Page& page, const GetDaemonInfo::Result& daemon,
                 std::span<const SessionReport> recent, std::span<const Problem> problems,
                 Timestamp now);

void show_sessions(Page& page, const ListSessions::Result& list, Timestamp now);

void show_session(Page& page, const SessionReport& report, std::span<const ContextSize> timeline,
                  Timestamp now);

}  // namespace reprise
