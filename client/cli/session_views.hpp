#pragma once

#include <optional>
#include <span>
#include <vector>

#include "client/cli/host_choice.hpp"
#include "client/cli/session_names.hpp"
#include "client/cli/terminal.hpp"
#include "proto/continuation_methods.hpp"
#include "proto/daemon_methods.hpp"
#include "proto/session_queries.hpp"

namespace reprise {

struct SessionReport {
  SessionInfo session;
  GetHistory::Result history;
  std::string short_id;  ///< These two are as in NamedSession.
  bool is_below = false;
};

/// Against the model's window, or the compaction limit where that is unknown.
Cell context_bar(const SessionInfo& session);

/// Two lines that say which session it is. `figures` end the second.
void show_heading(Page& page, const SessionInfo& session, const std::string& id, Timestamp now,
                  const std::string& figures = "");

void show_status(Page& page, const GetDaemonInfo::Result& daemon,
                 std::span<const SessionReport> recent, Timestamp now);

void show_hosts(Page& page, std::span<const HostState> hosts, bool has_sessions);

void show_continuations(Page& page, std::span<const Continuation> waiting, Timestamp now);

/// "the Acme session 3f2a, last active 2m ago"
std::string session_in_words(const SessionInfo& session);

void show_sessions(Page& page, std::span<const NamedSession> sessions, Timestamp now);

void show_session(Page& page, const SessionReport& report, std::span<const ContextSize> timeline,
                  Timestamp now);

}  // namespace reprise
