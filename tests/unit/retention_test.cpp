// The steps of retention that lie minutes or days apart, on a real database.
#include "daemon/replay/retention.hpp"

#include <cstdlib>

#include <doctest/doctest.h>

#include "daemon/store/facts.hpp"
#include "daemon/store/removal.hpp"
#include "daemon/store/sessions.hpp"
#include "daemon/store/state_file.hpp"
#include "daemon/store/texts.hpp"
#include "proto/os/file_watcher.hpp"

namespace reprise {
namespace {

using namespace std::chrono_literals;

struct StateFolder {
  StateFolder() = default;
  StateFolder(const StateFolder&) = delete;
  StateFolder& operator=(const StateFolder&) = delete;
  StateFolder(StateFolder&&) = delete;
  StateFolder& operator=(StateFolder&&) = delete;
  ~StateFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
  }

  Session add_session(const char* id, std::chrono::milliseconds idle) {
    return store::create_session(db, {"test", id}, current_time() - idle.count());
  }

  std::string pattern = std::filesystem::temp_directory_path() / "reprise-XXXXXX";
  std::filesystem::path folder = ::mkdtemp(pattern.data());
  Database db = store::open(folder / "state.db");
  FileWatcher watcher;
  LiveSettings settings{folder / "config.toml", [this] { return watcher.make_watch(); }};
  Retention retention{db, settings};
};

TEST_CASE_FIXTURE(StateFolder, "a large file is rewritten after a removal, once there is a lull") {
  store::intern(db, add_session("expired", 91 * 24h), std::string(8'100'000, 'x'));
  Session active = add_session("active", 1min);
  CHECK(retention.step() == 15min);
  CHECK(store::count_sessions(db) == 1);
  CHECK(retention.step() == 15min);
  CHECK(std::filesystem::file_size(folder / "state.db") > 8'100'000);

  active.updated -= std::chrono::milliseconds(15min).count();
  store::save_session(db, active);
  CHECK(retention.step() == 24h);
  CHECK(std::filesystem::file_size(folder / "state.db") < 200'000);
  CHECK_FALSE(store::may_have_remnants(db));
}

TEST_CASE_FIXTURE(StateFolder, "the answer to a call is kept for a day") {
  const Session session = add_session("s", 0h);
  store::save_call(db, session, "c", {"session.pending", json::object()});
  const auto is_kept_for = [&](std::chrono::milliseconds age) {
    store::expire_sessions(db, 0, current_time() + age.count(),
                           [](std::string_view) { return 90; });
    return store::find_call(db, session, "c").has_value();
  };
  CHECK(is_kept_for(23h));
  CHECK_FALSE(is_kept_for(25h));
}

}  // namespace
}  // namespace reprise
