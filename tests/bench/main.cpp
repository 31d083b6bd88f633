// Prints each figure beside its baseline. docs/measurements.md has the method.
#include <sched.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <span>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "base/os/environment.hpp"
#include "tests/bench/benchmarks.hpp"
#include "tests/bench/measure.hpp"
#include "tests/bench/workload.hpp"

namespace reprise::bench {
namespace {

struct Benchmark {
  std::string_view name;
  void (*run)();
};

constexpr auto benchmarks = std::to_array<Benchmark>({{"hook", hook_process},
                                                      {"rules", guard_hook},
                                                      {"usage", usage_call},
                                                      {"message", message_call},
                                                      {"start", cold_start},
                                                      {"sessions", many_sessions},
                                                      {"transcript", long_transcript},
                                                      {"recall", recall_search},
                                                      {"audit", audit_of_history},
                                                      {"scan", many_skills},
                                                      {"others", other_sessions},
                                                      {"catalog", large_catalog},
                                                      {"history", long_history},
                                                      {"backlog", first_hook},
                                                      {"frozen", frozen_daemon},
                                                      {"busy", busy_sessions},
                                                      {"memory", memory_use},
                                                      {"idle", idleness}});

/// Every child inherits it. A round trip across two cores takes four times as long, for Redis too.
int pin_to_last_core() {
  cpu_set_t cores;
  require(::sched_getaffinity(0, sizeof cores, &cores) == 0, "to learn the cores");
  int core = CPU_SETSIZE - 1;
  while (CPU_ISSET(core, &cores) == 0) --core;
  CPU_ZERO(&cores);
  CPU_SET(core, &cores);
  require(::sched_setaffinity(0, sizeof cores, &cores) == 0, "to be pinned to a core");
  return core;
}

/// So that no child can find the user's own daemon, settings or skills.
void keep_only_path() {
  const std::string path = environment("PATH").value_or("/usr/bin:/bin");
  ::clearenv();                       // NOLINT(concurrency-mt-unsafe)
  ::setenv("PATH", path.c_str(), 1);  // NOLINT(concurrency-mt-unsafe)
}

void run(const std::vector<std::string_view>& chosen) {
  for (const std::string_view name : chosen) {
    if (std::ranges::find(benchmarks, name, &Benchmark::name) != benchmarks.end()) continue;
    std::string names;
    for (const Benchmark& each : benchmarks) names.append(" ").append(each.name);
    throw std::runtime_error(fmt::format("no benchmark \"{}\"; there are:{}", name, names));
  }
  keep_only_path();
  fs::current_path("/");
  fmt::print("Pinned to core {}.\n", pin_to_last_core());
  if (!has_real_workload())
    fmt::print("skipped: the real skills in ../shared; these are made up\n");
  print_heading();
  for (const Benchmark& each : benchmarks) {
    if (chosen.empty() || std::ranges::find(chosen, each.name) != chosen.end()) each.run();
  }
}

}  // namespace
}  // namespace reprise::bench

int main(int argc, char** argv) {
  try {
    const auto arguments = std::span(argv, static_cast<std::size_t>(argc)).subspan(1);
    reprise::bench::run({arguments.begin(), arguments.end()});
  } catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "bench: %s\n", error.what()));
    return 1;
  }
  return 0;
}
