#include "daemon/rpc/scratch.hpp"

#include <chrono>
#include <thread>
#include <utility>

#include "base/os/file_watcher.hpp"
#include "base/os/stdio.hpp"
#include "daemon/rpc/service.hpp"
#include "daemon/store/backup.hpp"
#include "daemon/store/state_file.hpp"

namespace reprise {

void serve_scratch(ScratchPins pins) {
  // No file can be below this one, so there is no spool.
  const Paths paths{.state = "/dev/null", .settings = Paths::from_environment().settings};
  Database db = store::open(":memory:");
  if (pins == ScratchPins::from_backup)
    store::restore_backup(db, Paths::from_environment().database());
  const FileWatcher watcher;
  Service service(
      paths, std::move(db), [watcher] { return watcher.make_watch(); },
      [watcher] { watcher.read_events(); }, [] {});
  if (pins != ScratchPins::from_backup) service.keep_all_masked();
  Framer framer;
  framer.feed(read_input());
  framer.finish();
  while (std::optional<Frame> frame = framer.next()) {
    const std::unique_ptr<Exchange> exchange = service.receive(std::move(*frame));
    std::optional<Response> response;
    while (!(response = exchange->try_to_respond())) {
      while (!exchange->may_go_on()) std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
    if (response->reply) write_output(framer.wrap(std::move(*response->reply)));
  }
}

}  // namespace reprise
