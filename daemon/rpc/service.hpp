// The daemon without its socket: frames in, replies out.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "daemon/replay/attempts.hpp"
#include "daemon/replay/branches.hpp"
#include "daemon/replay/claims.hpp"
#include "daemon/replay/epochs.hpp"
#include "daemon/replay/event_stream.hpp"
#include "daemon/replay/ledger.hpp"
#include "daemon/replay/loads.hpp"
#include "daemon/replay/pins.hpp"
#include "daemon/replay/retention.hpp"
#include "daemon/replay/transcripts.hpp"
#include "daemon/replay/turns.hpp"
#include "daemon/rpc/masking.hpp"
#include "daemon/rpc/response.hpp"
#include "daemon/rpc/session_queries.hpp"
#include "daemon/rpc/skill_queries.hpp"
#include "daemon/rpc/spool_reader.hpp"
#include "daemon/rpc/upgrade.hpp"
#include "daemon/store/backup.hpp"
#include "proto/daemon_methods.hpp"
#include "proto/paths.hpp"
#include "proto/router.hpp"

namespace reprise {

class Service {
 public:
  /// Reads the settings and begins on the spool. Any thread may call `wake`,
  /// when an exchange or the spool may be able to go on.
  Service(Paths paths, Database db, const WatchFactory& make_watch,
          std::function<void()> read_watch_events, const std::function<void()>& wake);
  Service(const Service&) = delete;
  Service& operator=(const Service&) = delete;
  Service(Service&&) = delete;
  Service& operator=(Service&&) = delete;
  ~Service() = default;

  /// Each try catches up first. It must not outlive this service.
  std::unique_ptr<Exchange> receive(Frame frame);

  /// Catches up with the settings and the spool. Returns whether spooled facts still wait.
  bool catch_up();

  /// One step of retention. Returns the pause before the next.
  std::chrono::milliseconds maintain();

  /// For a caller that shows all answers on a screen.
  void keep_all_masked() { masking_.withhold_values(); }

 private:
  class Call;

  void bind_methods();
  DeleteSession::Result remove(const DeleteSession::Params& params);
  Nothing off(const ReportOff::Params& params);
  json::value list(const ListSessions::Params& params);
  Medium medium_for(const json::value& session);
  json::value guard(const json::value& params, const Router::Handler& handler);
  void note_failure(const StorageError& error);
  GetDaemonInfo::Result info(const Nothing& params);
  [[nodiscard]] Summarizer summarizer(const GetSummarizer::Params& params) const;
  [[nodiscard]] GetClientSettings::Result client_settings(
      const GetClientSettings::Params& params) const;
  Nothing subscribe(const Nothing& params);
  Nothing stop(const Nothing& params);

  Paths paths_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  Response response_;                    ///< The one that is being made.
  std::optional<StorageError> failure_;  ///< The last one, until something is stored again.

  std::function<void()> read_watch_events_;

  Database db_;
  store::Backup backup_{db_};
  BackgroundJobs jobs_;
  Line line_;
  UpgradeGate upgrade_;
  LiveSettings settings_;
  SkillLibrary library_;
  SpoolReader spool_;
  Offers offers_{jobs_};
  Places places_{db_, jobs_};
  Workspaces workspaces_{db_, places_, {jobs_, library_, offers_, settings_}};
  SideReads side_reads_{db_, jobs_};
  Eraser eraser_{db_, jobs_, side_reads_};
  Transcripts transcripts_{db_, jobs_};
  Retention retention_{db_, settings_, eraser_};

  Ledger ledger_{db_, places_, settings_, response_.events};
  Activity activity_{db_, jobs_, settings_};
  Continuations continuations_{db_, places_, workspaces_};
  Turns turns_{db_, places_, workspaces_, activity_, continuations_};
  Loads loads_{db_, workspaces_};
  Attempts attempts_{db_, settings_};
  Epochs epochs_{db_, workspaces_};
  Branches branches_{db_, places_, workspaces_};
  Holds holds_{db_};
  EventStream stream_{{db_, settings_, activity_, attempts_, branches_, epochs_, holds_, loads_,
                       turns_, transcripts_}};
  Masking masking_{db_, stream_};
  Claims claims_{db_, places_};
  Pins pins_{db_, jobs_, places_, settings_, response_.events};
  SessionQueries sessions_{db_, side_reads_, places_, epochs_, settings_};
  SkillQueries skills_{workspaces_};
  Router router_;
};

}  // namespace reprise
