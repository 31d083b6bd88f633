// The `daemon.*`, `settings.*` and `events.*` methods.
#pragma once

#include <string_view>

#include "proto/fact.hpp"
#include "proto/problem.hpp"

namespace reprise {

struct GetDaemonInfo {
  static constexpr std::string_view method = "daemon.info";
  using Params = Nothing;
  struct Result {
    std::string version;
    std::int64_t protocol = 0;
    std::int64_t pid = 0;
    std::int64_t uptime_s = 0;
    std::int64_t sessions = 0;
    std::string socket;
    std::string database;
    std::string settings;
    std::vector<Problem> problems;  ///< With the settings, the database and the spool.
    std::vector<std::string> methods;
  };
};
BOOST_DESCRIBE_STRUCT(GetDaemonInfo::Result, (),
                      (version, protocol, pid, uptime_s, sessions, socket, database, settings,
                       problems, methods))

/// The settings that a client must heed by itself.
struct GetClientSettings {
  static constexpr std::string_view method = "settings.client";
  struct Params {
    std::string host;
    std::string directory;
  };
  struct Result {
    bool off = false;
    bool announce = true;
  };
};
BOOST_DESCRIBE_STRUCT(GetClientSettings::Params, (), (host, directory))
BOOST_DESCRIBE_STRUCT(GetClientSettings::Result, (), (off, announce))

/// The parameters of an `event` notification. A project's pin has no session.
struct Notification {
  std::string method;
  std::optional<std::string> host;
  std::optional<std::string> id;
  std::optional<std::string> directory;
  std::optional<std::int64_t> epoch;
};
BOOST_DESCRIBE_STRUCT(Notification, (), (method, host, id, directory, epoch))

struct Subscribe {
  static constexpr std::string_view method = "events.subscribe";
  using Params = Nothing;
  using Result = Nothing;
};

struct StopDaemon {
  static constexpr std::string_view method = "daemon.stop";
  using Params = Nothing;
  using Result = Nothing;
};

}  // namespace reprise
