// Timing work against its baseline, and printing the outcome.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace reprise::bench {

struct Work {
  std::string name;
  std::function<void()> run;
  /// Before and after each run, and not timed. `check` throws if the run did not do its job.
  std::function<void()> prepare = [] {};
  std::function<void()> check = [] {};
};

/// Runs the two in turn, `rounds` times after a warm-up, so that both meet the same machine. Prints
/// each one's median and p99, and whether the medians' ratio is within `target`.
void compare(const Work& work, const Work& baseline, int rounds, double target);

void print_heading();

/// For a figure that is no time.
void print_figure(std::string_view name, std::string_view figure, std::string_view target,
                  bool met);

/// Throws unless `holds`: a figure for work that was not done would mean nothing.
void require(bool holds, std::string_view what);

}  // namespace reprise::bench
