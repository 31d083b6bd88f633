#include <cstdlib>
#include <exception>
#include <span>
#include <string_view>

#include <fmt/core.h>

#include "base/os/file.hpp"
#include "base/os/file_watcher.hpp"
#include "base/os/listener.hpp"
#include "base/os/process.hpp"
#include "base/os/signals.hpp"
#include "base/os/socket.hpp"
#include "base/os/stdio.hpp"
#include "base/os/systemd.hpp"
#include "base/os/timer.hpp"
#include "daemon/replay/log.hpp"
#include "daemon/rpc/scratch.hpp"
#include "daemon/rpc/service.hpp"
#include "daemon/server/lock.hpp"
#include "daemon/server/server.hpp"
#include "daemon/store/state_file.hpp"
#include "proto/lock_record.hpp"
#include "proto/version.hpp"

namespace reprise {
namespace {

constexpr std::string_view usage =
    R"(Usage: reprised [--check | --scratch | --stand-in | --help | --version]

Runs the Reprise daemon in the foreground, until SIGTERM, Ctrl-C or `reprise stop`.
You seldom need to: systemd or the first client starts it.
With --check, it only says what would keep it from starting.
With --scratch, it answers the calls on standard input, and stores nothing.
With --stand-in, it does the same with your pins, for a hook whose daemon is frozen.

  Socket    $REPRISE_SOCKET, else $XDG_RUNTIME_DIR/reprise/reprise.sock
  State     $XDG_STATE_HOME/reprise/state.db
  Settings  $XDG_CONFIG_HOME/reprise/config.toml
)";

SocketFolder folder_of_socket(const Paths& paths) {
  return paths.socket_is_explicit ? SocketFolder::leave_as_is : SocketFolder::make_private;
}

void run() {
  Paths paths = Paths::from_environment();
  UniqueFd activated = activated_socket();
  if (activated) paths.socket = path_of_socket(activated);
  fs::current_path("/");  // Or it would keep the first client's folder from being unmounted.

  const FileLock lock =
      lock_state_folder(paths, activated ? IfLocked::take_over : IfLocked::give_up);
  hold_stop_signals();
  SocketListener listener(lock, paths.socket, folder_of_socket(paths), std::move(activated));
  std::vector<UniqueFd> sockets;
  sockets.push_back(listener.take_socket());
  std::optional<SocketListener> second;
  try {
    sockets.push_back(
        second.emplace(lock, paths.second_socket(), SocketFolder::leave_as_is, UniqueFd())
            .take_socket());
  } catch (const FileError& error) {
    log_line(fmt::format("sandboxes may not be served: {}", error.what()));
  }
  lock.write(LockRecord{.pid = process_id(), .socket = paths.socket}.text());
  paths.leave_signpost();
  // Release 0.2.0 kept a file about each session there, which `forget` would leave behind.
  std::error_code ignored;
  fs::remove_all(paths.state / "bookmarks", ignored);

  const FileWatcher watcher;
  const std::unique_ptr<Watch> lock_watch = watcher.make_watch();
  lock_watch->add_path(paths.lock());
  // Other threads use the watcher and the bell, and one that hangs outlives this function.
  const auto bell = std::make_shared<Timer>();
  Service service(
      paths, store::open(paths.database()), [watcher] { return watcher.make_watch(); },
      [watcher] { watcher.read_events(); }, [bell] { bell->start({}); });

  const auto receive = [&](Frame frame) -> std::unique_ptr<Exchange> {
    std::unique_ptr<Exchange> exchange = service.receive(std::move(frame));
    if (!lock_watch->stale() || lock.is_in_place()) return exchange;
    // What it stored now would be lost. The client sends its call again, to a new daemon.
    log_line("the state folder is gone; stopping");
    return nullptr;
  };
  log_line(fmt::format("version {}, listening on {}", version(), paths.socket.string()));
  serve(std::move(sockets), bell,
        {receive, [&] { return service.catch_up(); }, [&] { return service.maintain(); }});
  lock.write(fmt::format("{}\n", process_id()));  // Without a socket: it is stopping.
}

void check() {
  Paths paths = Paths::from_environment();
  const FileLock lock = lock_state_folder(paths, IfLocked::give_up);
  store::open(paths.database());
  if (!is_listening(paths.socket))
    SocketListener(lock, paths.socket, folder_of_socket(paths), {});  // Else it is systemd's.
  write_output("Nothing keeps the daemon from starting.\n");
}

int run_with(std::span<char*> arguments) {
  create_files_privately();
  ignore_broken_pipes();
  const std::string_view flag = arguments.empty() ? "" : arguments.front();
  if (arguments.empty()) {
    share_one_heap();
    run();
    if (Workers::any_left()) std::quick_exit(0);
  } else if (flag == "--scratch" || flag == "--stand-in") {
    serve_scratch(flag == "--stand-in" ? ScratchPins::from_backup : ScratchPins::none);
    if (Workers::any_left()) std::quick_exit(0);
  } else if (flag == "--check") {
    check();
  } else if (flag == "--version") {
    write_output(fmt::format("reprised {}\n", version()));
  } else if (flag == "--help" || flag == "-h") {
    write_output(usage);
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
