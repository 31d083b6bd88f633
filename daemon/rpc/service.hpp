// The daemon without its socket: frames in, replies out.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "daemon/replay/attempts.hpp"
#include "daemon/replay/branches.hpp"
#include "daemon/replay/epochs.hpp"
#include "daemon/replay/ledger.hpp"
#include "daemon/replay/loads.hpp"
#include "daemon/replay/pins.hpp"
#include "daemon/replay/retention.hpp"
#include "daemon/replay/turns.hpp"
#include "daemon/rpc/response.hpp"
#include "daemon/rpc/session_queries.hpp"
#include "daemon/rpc/skill_queries.hpp"
#include "daemon/rpc/spool_reader.hpp"
#include "daemon/rpc/upgrade.hpp"
#include "proto/daemon_methods.hpp"
#include "proto/os/paths.hpp"
#include "proto/router.hpp"

namespace reprise {

class Service {
 public:
  /// Opens the database, reads the settings and applies the spool.
  Service(Paths paths, const WatchFactory& make_watch);
  Service(const Service&) = delete;
  Service& operator=(const Service&) = delete;
  Service(Service&&) = delete;
  Service& operator=(Service&&) = delete;
  ~Service() = default;

  /// Catches up with the settings and the spool first. The caller has read pending watch events.
  Response respond(const Frame& frame);

  /// The same, for one step of retention. Returns the pause before the next.
  std::chrono::milliseconds maintain();

 private:
  void bind_methods();
  void catch_up();
  json::value guard(const json::value& params, const Router::Handler& handler);
  void note_failure(const StorageError& error);
  GetDaemonInfo::Result info(const Nothing& params);
  [[nodiscard]] Summarizer summarizer(const GetSummarizer::Params& params) const;
  Nothing subscribe(const Nothing& params);
  Nothing stop(const Nothing& params);

  Paths paths_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  Response response_;                    ///< The one that is being made.
  std::optional<StorageError> failure_;  ///< The last one, until something is stored again.

  Database db_;
  UpgradeGate upgrade_;
  LiveSettings settings_;
  SkillLibrary library_;
  SpoolReader spool_;
  Workspaces workspaces_{library_, settings_};
  Retention retention_{db_, settings_};

  Ledger ledger_{db_, response_.events};
  Turns turns_{db_, workspaces_, settings_};
  Loads loads_{db_, workspaces_};
  Attempts attempts_{db_, settings_};
  Epochs epochs_{db_, workspaces_};
  Branches branches_{db_, workspaces_};
  Pins pins_{db_, settings_, response_.events};
  SessionQueries sessions_{db_, epochs_, settings_};
  SkillQueries skills_{workspaces_};
  Router router_;
};

}  // namespace reprise
