// `reprise connect` and `disconnect`. Nothing is written unless every named host's edit is
// possible.
#pragma once

#include <string>
#include <vector>

#include "client/cli/terminal.hpp"

namespace reprise {

struct ConnectOptions {
  std::vector<std::string> hosts;
  bool yes = false;
  bool dry_run = false;
  bool no_mcp = false;
  bool allow_recall = false;
  bool statusline = false;
};

/// With no host named: those that are installed, after naming their files and asking.
void connect_hosts(Page& page, const ConnectOptions& options);

/// With no host named, from all.
void disconnect_hosts(Page& page, const ConnectOptions& options);

}  // namespace reprise
