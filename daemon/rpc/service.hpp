// The daemon without its socket: frames in, replies out.
#pragma once

#include <chrono>
#include <optional>
#include <string>

#include "daemon/rpc/compaction_handlers.hpp"
#include "daemon/rpc/ledger.hpp"
#include "daemon/rpc/pin_handlers.hpp"
#include "daemon/rpc/query_handlers.hpp"
#include "daemon/rpc/response.hpp"
#include "daemon/rpc/retention.hpp"
#include "daemon/rpc/session_handlers.hpp"
#include "daemon/rpc/skill_handlers.hpp"
#include "daemon/rpc/spool_reader.hpp"
#include "daemon/rpc/succession.hpp"
#include "daemon/rpc/sync_handler.hpp"
#include "proto/daemon_methods.hpp"
#include "proto/paths.hpp"

namespace reprise {

class Service {
 public:
  /// Opens the database, reads the settings and applies the spool.
  Service(Paths paths, const UserFolders& user, const WatchFactory& make_watch);
  Service(const Service&) = delete;
  Service& operator=(const Service&) = delete;
  Service(Service&&) = delete;
  Service& operator=(Service&&) = delete;
  ~Service() = default;

  /// Catches up with the settings and the spool first. The caller has read pending watch events.
  Response respond(const Frame& frame);

  /// The same, for one step of retention. Returns the pause before the next.
  std::chrono::milliseconds keep_house();

 private:
  void bind_methods();
  void catch_up();
  json::value guard(const json::value& params, const Router::Handler& handler);
  void note_failure(const StorageError& error);
  GetDaemonInfo::Result info(const Nothing& params);
  Nothing subscribe(const Nothing& params);
  Nothing stop(const Nothing& params);

  Paths paths_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  Response response_;                    ///< The one that is being made.
  std::optional<StorageError> failure_;  ///< The last one, until something is stored again.

  Database db_;
  Succession succession_;
  LiveSettings settings_;
  SkillLibrary library_;
  SpoolReader spool_;
  Workspaces workspaces_{library_, settings_};
  Retention retention_{db_, settings_};

  Ledger ledger_{db_, response_.events};
  SessionHandlers sessions_{db_, workspaces_, settings_, response_.events};
  PinHandlers pins_{db_, settings_, response_.events};
  CompactionHandlers compactions_{db_, workspaces_, settings_};
  SyncHandler sync_{db_, workspaces_};
  QueryHandlers queries_{db_, workspaces_, settings_};
  SkillHandlers skills_{db_, workspaces_};
  Router router_;
};

}  // namespace reprise
