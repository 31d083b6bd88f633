#include <sys/stat.h>

#include <csignal>
#include <exception>
#include <span>
#include <string_view>

#include <fmt/core.h>

#include "daemon/rpc/log.hpp"
#include "daemon/rpc/service.hpp"
#include "daemon/server/file_watcher.hpp"
#include "daemon/server/listener.hpp"
#include "daemon/server/server.hpp"
#include "daemon/server/systemd.hpp"
#include "daemon/store/state_file.hpp"
#include "proto/socket.hpp"
#include "proto/version.hpp"

namespace reprise {
namespace {

constexpr std::string_view usage = R"(Usage: reprised [--check | --help | --version]

Runs the Reprise daemon in the foreground, until SIGTERM, Ctrl-C or `reprise stop`.
You seldom need to: systemd or the first client starts it.
With --check, it only says what would keep it from starting.

  Socket    $REPRISE_SOCKET, else $XDG_RUNTIME_DIR/reprise/reprise.sock
  State     $XDG_STATE_HOME/reprise/state.db
  Settings  $XDG_CONFIG_HOME/reprise/config.toml
)";

using IfHeld = DaemonLock::IfHeld;

void run() {
  Paths paths = Paths::from_environment();
  UniqueFd activated = activated_socket();
  if (activated) paths.socket = path_of_socket(activated);
  fs::current_path("/");  // Or it would keep the first client's folder from being unmounted.

  const DaemonLock lock(paths, activated ? IfHeld::take_over : IfHeld::give_up);
  hold_stop_signals();
  Listener listener(lock, paths, std::move(activated));
  lock.publish(paths.socket);
  FileWatcher watcher;
  const std::unique_ptr<Watch> lock_watch = watcher.make_watch();
  lock_watch->add_path(paths.lock());
  Service service(paths, UserFolders::from_environment(), [&] { return watcher.make_watch(); });

  const auto respond = [&](const Frame& frame) -> Response {
    watcher.read_events();
    if (!lock_watch->stale() || lock.is_in_place()) return service.respond(frame);
    // What it stored now would be lost. The client sends its call again, to a new daemon.
    log_line("the state folder is gone; stopping");
    return {.stop = true};
  };
  const auto keep_house = [&] {
    watcher.read_events();
    return service.keep_house();
  };
  log_line(fmt::format("version {}, listening on {}", version(), paths.socket.string()));
  serve(listener.take_socket(), {respond, keep_house});
}

void check() {
  const Paths paths = Paths::from_environment();
  const DaemonLock lock(paths, IfHeld::give_up);
  store::open(paths.database());
  if (!is_listening(paths.socket)) Listener(lock, paths, {});  // Else it is systemd's.
  fmt::print("Nothing keeps the daemon from starting.\n");
}

int run_with(std::span<char*> arguments) {
  ::umask(S_IRWXG | S_IRWXO);
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  const std::string_view flag = arguments.empty() ? "" : arguments.front();
  if (arguments.empty()) {
    run();
  } else if (flag == "--check") {
    check();
  } else if (flag == "--version") {
    fmt::print("reprised {}\n", version());
  } else if (flag == "--help" || flag == "-h") {
    fmt::print("{}", usage);
  } else {
    log_line(fmt::format("unknown argument \"{}\"; see reprised --help", flag));
    return 2;
  }
  return 0;
}

}  // namespace
}  // namespace reprise

int main(int argc, char** argv) {
  try {
    return reprise::run_with(std::span(argv, static_cast<std::size_t>(argc)).subspan(1));
  } catch (const std::exception& error) {
    reprise::log_line(error.what());
    return 1;
  }
}
