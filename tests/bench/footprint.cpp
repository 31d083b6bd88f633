#include <chrono>
#include <thread>

#include <fmt/core.h>

#include "tests/bench/benchmarks.hpp"
#include "tests/bench/lab.hpp"
#include "tests/bench/workload.hpp"

namespace reprise::bench {
namespace {

constexpr std::size_t projects = 1000;

double megabytes(std::int64_t kib) {
  return static_cast<double>(kib) * 1024 / 1e6;
}

/// A hundred calls, in a new session.
void work_in(Lab& lab, const fs::path& project, std::size_t number) {
  json::object session = lab.session("opencode", lab.new_id());
  session["directory"] = project.string();
  for (std::size_t turn = 0; turn < 14; ++turn) {
    lab.call("session.message", {{"session", session}, {"text", prompt(number + turn)}});
    for (int request = 0; request < 2; ++request) {
      lab.call("session.get", {{"session", session}});
      lab.call("session.activity", {{"session", session}, {"files", json::array{lab.new_id()}}});
      lab.call(
          "session.usage",
          {{"session", session}, {"key", lab.new_id()}, {"input_tokens", 9}, {"output_tokens", 1}});
    }
  }
  lab.call("skills.load", {{"session", session}, {"name", "own"}});
  lab.call(number % 10 == 0 ? "session.compacted" : "session.pending", {{"session", session}});
}

}  // namespace

void memory_use() {
  Lab lab(200);
  const auto project = [&](std::size_t number) {
    return lab.home() / "projects" / std::to_string(number % projects);
  };
  for (std::size_t i = 0; i < projects; ++i) {
    fs::create_directories(project(i) / ".git");
    write_file(project(i) / ".agents/skills/own/SKILL.md",
               fmt::format("---\nname: own\ndescription: Builds project {0}.\n---\nRun {0}.\n", i));
  }

  double early = 0;
  for (std::size_t i = 0; i < 10 * projects; ++i) {
    if (i == projects) early = megabytes(lab.daemon().resident_kib());
    work_in(lab, project(i), i);
  }
  const double late = megabytes(lab.daemon().resident_kib());
  const double peak = megabytes(lab.daemon().peak_resident_kib());
  print_figure("Resident at the peak, 200 skills, 1,000 projects", fmt::format("{:.1f} MB", peak),
               "25 MB", peak <= 25);
  print_figure("Resident after 1,000,000 calls", fmt::format("{:.1f} MB", late), "within 5%",
               late <= early * 1.05);
  print_figure("  against after 100,000", fmt::format("{:.1f} MB", early), "", true);
}

void idleness() {
  using namespace std::chrono_literals;
  Lab lab(200);
  lab.redis();
  lab.call("session.message", {{"session", lab.session("opencode", "s")}});
  lab.call("events.subscribe", {});
  std::this_thread::sleep_for(1s);

  const std::int64_t ours_before = lab.daemon().wake_ups();
  const std::int64_t theirs_before = lab.redis().wake_ups();
  for (int second = 0; second < 30; ++second) {
    write_file(lab.skills() / "edited/SKILL.md", lab.new_id());
    std::this_thread::sleep_for(1s);
  }
  const std::int64_t ours = lab.daemon().wake_ups() - ours_before;
  print_figure("Wake-ups in 30 s, while a skill is being edited", std::to_string(ours), "0",
               ours == 0);
  print_figure("  against an idle Redis", std::to_string(lab.redis().wake_ups() - theirs_before),
               "", true);
}

}  // namespace reprise::bench
