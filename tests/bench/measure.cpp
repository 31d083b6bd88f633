#include "tests/bench/measure.hpp"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <stdexcept>
#include <vector>

#include <fmt/core.h>

namespace reprise::bench {
namespace {

using Microseconds = std::chrono::duration<double, std::micro>;

Microseconds time_once(const Work& work) {
  work.prepare();
  const auto start = std::chrono::steady_clock::now();
  work.run();
  const Microseconds taken = std::chrono::steady_clock::now() - start;
  work.check();
  return taken;
}

Microseconds percentile(std::vector<Microseconds>& times, std::size_t rank) {
  std::ranges::sort(times);
  return times[times.size() * rank / 100];
}

std::string spelled(Microseconds time) {
  return time.count() < 1000 ? fmt::format("{:.1f} us", time.count())
                             : fmt::format("{:.2f} ms", time.count() / 1000);
}

void print_row(std::string_view name, std::string_view median, std::string_view p99,
               std::string_view verdict = "") {
  fmt::print("{:<52}{:>11}{:>11}{}{}\n", name, median, p99, verdict.empty() ? "" : "   ", verdict);
  static_cast<void>(std::fflush(stdout));
}

std::string verdict_on(std::string_view target, bool met) {
  return fmt::format("target {}: {}", target, met ? "met" : "MISSED");
}

}  // namespace

void compare(const Work& work, const Work& baseline, int rounds, double target) {
  std::vector<Microseconds> ours;
  std::vector<Microseconds> theirs;
  for (int round = -rounds / 10; round < rounds; ++round) {
    if (round == 0) ours = theirs = {};
    ours.push_back(time_once(work));
    theirs.push_back(time_once(baseline));
  }
  const double ratio = percentile(ours, 50) / percentile(theirs, 50);
  print_row(
      work.name, spelled(percentile(ours, 50)), spelled(percentile(ours, 99)),
      fmt::format("{:5.2f}x, {}", ratio, verdict_on(fmt::format("{}x", target), ratio <= target)));
  print_row("  against " + baseline.name, spelled(percentile(theirs, 50)),
            spelled(percentile(theirs, 99)));
}

void print_heading() {
  print_row("", "median", "p99");
}

void print_figure(std::string_view name, std::string_view figure, std::string_view target,
                  bool met) {
  print_row(name, figure, "", target.empty() ? "" : verdict_on(target, met));
}

void require(bool holds, std::string_view what) {
  if (!holds) throw std::runtime_error(fmt::format("expected {}", what));
}

}  // namespace reprise::bench
