// The C++ client against the built daemon.
#include "client/lib/client.hpp"

#include <poll.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ostream>

#include <doctest/doctest.h>

#include "base/os/file.hpp"
#include "client/lib/spool.hpp"

namespace reprise {
namespace {

using namespace std::chrono_literals;

/// Once this process has ended, nothing of the sandbox in `folder` is left, running or on disk.
void reap_at_exit(const std::string& folder) {
  // NOLINTNEXTLINE(cert-env33-c,*-command-processor,*-non-const-global-variables): a fixed command.
  static std::FILE* const reaper = ::popen("setsid --fork '" REAPER "' >/dev/null 2>&1", "we");
  REQUIRE(reaper != nullptr);
  REQUIRE(std::fputs((folder + '\n').c_str(), reaper) >= 0);
  REQUIRE(std::fflush(reaper) == 0);
}

/// A throw-away home, which is also the project.
class Sandbox {
 public:
  Sandbox() {
    std::string pattern = fs::temp_directory_path() / "reprise-XXXXXX";
    REQUIRE(::mkdtemp(pattern.data()) != nullptr);
    reap_at_exit(pattern);
    home = pattern;
    // NOLINTBEGIN(concurrency-mt-unsafe): a started daemon gets this process's environment.
    ::clearenv();
    ::setenv("HOME", home.c_str(), 1);
    ::setenv("XDG_RUNTIME_DIR", home.c_str(), 1);
    // NOLINTEND(concurrency-mt-unsafe)
    session = {.host = "test", .id = "s1", .directory = home};
    create_private_folders(home / ".agents/skills/demo");
    replace_file(home / ".agents/skills/demo/SKILL.md", "---\ndescription: d\n---\nBody",
                 private_file);
  }
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  Sandbox(Sandbox&&) = delete;
  Sandbox& operator=(Sandbox&&) = delete;
  ~Sandbox() {
    Client(options()).stop_daemon();
    fs::remove_all(home);
  }

  static ClientOptions options(std::chrono::milliseconds timeout = 30s, bool autostart = true) {
    return {
        .autostart = autostart, .daemon = REPRISED, .timeout = timeout, .payload_timeout = timeout};
  }

  fs::path home;
  SessionRef session;
};

TEST_CASE_FIXTURE(Sandbox, "the first call starts the daemon, and calls are typed") {
  Client client(options());
  CHECK(client.call<LoadSkill>({session, "demo"}).injections.at(0).name == "demo");
  const Replay replay = client.call<ReportCompacted>({session, "c1"});
  CHECK(replay.epoch == 1);
  CHECK(replay.injections.at(1).kind == Kind::skill);
  CHECK(client.call<GetSession>({session}).loaded_skills == std::vector<std::string>{"demo"});
}

TEST_CASE_FIXTURE(Sandbox, "a refusal has its code and suggestions, and is not spooled") {
  Client client(options());
  try {
    client.call<LoadSkill>({session, "deno"});
    FAIL("not refused");
  } catch (const RpcError& error) {
    CHECK(error.code() == ErrorCode::unknown_skill);
    CHECK(error.suggestions() == std::vector<std::string>{"demo"});
  }
  CHECK_FALSE(client.report<LoadSkill>({session, "deno"}));
  CHECK(client.last_failure() == "no skill named \"deno\"");
  CHECK(count_spooled(client.options().paths.spool()) == 0);
}

TEST_CASE_FIXTURE(Sandbox, "a started daemon keeps none of the caller's descriptors") {
  std::array<int, 2> ends{};
  REQUIRE(::pipe(ends.data()) == 0);
  const UniqueFd reading(ends[0]);
  {
    const UniqueFd writing(ends[1]);
    Client(options()).call<GetDaemonInfo>();
  }
  pollfd state{.fd = reading.get()};
  ::poll(&state, 1, 0);
  CHECK((state.revents & POLLHUP) != 0);
}

TEST_CASE_FIXTURE(Sandbox, "one client outlives a killed daemon") {
  Client client(options());
  client.call<ReportMessage>({session});
  const auto pid = static_cast<pid_t>(client.call<GetDaemonInfo>().pid);
  ::kill(pid, SIGKILL);
  siginfo_t ended{};
  ::waitid(P_PID, static_cast<id_t>(pid), &ended, WEXITED | WNOWAIT);
  CHECK(client.call<GetSession>({session}).setup_complete);
  CHECK(client.call<GetDaemonInfo>().pid != pid);
}

TEST_CASE_FIXTURE(Sandbox,
                  "field report 20: with no daemon a fact is spooled, without the prompt") {
  Client offline(options(30s, false));
  CHECK_THROWS_AS(offline.call<GetDaemonInfo>(), Unavailable);
  CHECK_FALSE(offline.report<ReportMessage>({session, "a secret prompt", "m1"}));
  const fs::path file = fs::directory_iterator(offline.options().paths.spool())->path();
  CHECK(read_file(file, 4096).find("secret") == std::string::npos);
  CHECK(fs::status(file).permissions() == private_file);

  CHECK(Client(options()).call<TakePending>({session}).injections.at(0).kind == Kind::catalog);
}

TEST_CASE_FIXTURE(Sandbox, "field report 20: a frozen daemon's payload comes later, once") {
  Client client(options());
  client.call<LoadSkill>({session, "demo"});
  const auto pid = static_cast<pid_t>(client.call<GetDaemonInfo>().pid);

  ::kill(pid, SIGSTOP);
  Client hurried(options(50ms));
  CHECK_FALSE(hurried.report<ReportUsage>({session, 10, 5}));
  CHECK_FALSE(hurried.report<ReportCompacted>({session}));
  ::kill(pid, SIGCONT);

  CHECK(client.call<TakePending>({session}).injections.size() == 2);
  CHECK(client.call<TakePending>({session}).injections.empty());
  const SessionInfo info = client.call<GetSession>({session});
  CHECK(info.epoch == 1);
  CHECK(info.usage.input_tokens == 10);
}

TEST_CASE_FIXTURE(Sandbox, "a daemon that cannot be started is named") {
  ClientOptions missing = options();
  missing.daemon = "/no/such/reprised";
  CHECK_THROWS_WITH_AS(Client(missing).call<GetDaemonInfo>(),
                       "/no/such/reprised: No such file or directory", Unavailable);
}

}  // namespace
}  // namespace reprise
