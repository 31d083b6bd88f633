// The steps of retention that lie minutes or days apart, on a real database.
#include "daemon/replay/retention.hpp"

#include <cstdlib>
#include <thread>

#include <doctest/doctest.h>

#include "base/os/file_watcher.hpp"
#include "daemon/store/facts.hpp"
#include "daemon/store/removal.hpp"
#include "daemon/store/sessions.hpp"
#include "daemon/store/state_file.hpp"
#include "daemon/store/texts.hpp"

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

  /// Returns the pause after it.
  std::chrono::milliseconds run() {
    for (;;) {
      const std::chrono::milliseconds pause = retention.step();
      if (pause > 1s) return pause;
      std::this_thread::sleep_for(1ms);
    }
  }

  std::string pattern = std::filesystem::temp_directory_path() / "reprise-XXXXXX";
  std::filesystem::path folder = ::mkdtemp(pattern.data());
  Database db = store::open(folder / "state.db");
  FileWatcher watcher;
  LiveSettings settings{folder / "config.toml", [this] { return watcher.make_watch(); }};
  BackgroundJobs jobs{[] {}};
  SideReads side_reads{db, jobs};
  Eraser eraser{db, jobs, side_reads};
  Retention retention{db, settings, eraser};
};

TEST_CASE_FIXTURE(StateFolder, "a large file is rewritten after a removal, once there is a lull") {
  store::intern(db, add_session("expired", 91 * 24h), std::string(8'100'000, 'x'));
  Session active = add_session("active", 1min);
  CHECK(run() == 15min);
  CHECK(store::count_sessions(db) == 1);
  CHECK(run() == 15min);
  CHECK(std::filesystem::file_size(folder / "state.db") > 8'100'000);

  active.updated -= std::chrono::milliseconds(15min).count();
  store::save_session(db, active);
  CHECK(run() == 24h);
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

TEST_CASE(
    "after a jump of the clock, ages are measured as before it until three more days of use") {
  constexpr Timestamp day = Timestamp{24} * 60 * 60 * 1000;
  std::vector<Timestamp> days;
  const auto believed = [&](Timestamp now, Timestamp last_use) {
    return note_run(days, now * day, last_use * day) / day;
  };
  CHECK(believed(1, 0) == 1);
  CHECK(believed(2, 0) == 2);
  CHECK(believed(367, 367) == 2);

  SUBCASE("a clock that is put right again is believed at once") {
    CHECK(believed(3, 367) == 3);
  }
  SUBCASE("days without use do not count") {
    for (Timestamp now = 368; now < 380; ++now) CHECK(believed(now, 367) == 2);
  }
  SUBCASE("restarts on one day do not count") {
    for (int starts = 0; starts < 10; ++starts) CHECK(believed(367, 367) == 2);
  }
  SUBCASE("days of use do") {
    CHECK(believed(368, 368) == 2);
    CHECK(believed(369, 369) == 2);
    CHECK(believed(370, 370) == 370);
  }
}

}  // namespace
}  // namespace reprise
