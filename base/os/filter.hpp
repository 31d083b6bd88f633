// Runs a filter that cannot be trusted to behave.
#pragma once

#include <chrono>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace reprise {

/// `what()` completes a sentence about the program: "exited with 1: no API key".
class FilterFailed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

struct Filter {
  std::vector<std::string> command;      ///< No shell is involved.
  std::vector<std::string> environment;  ///< `NAME=value`, added to the caller's.
  std::chrono::seconds time_limit{};
  std::size_t most_output = 0;
};

/// Gives `input` to the program and returns what it prints. Throws FilterFailed unless it read some
/// of its input and exited with 0. It runs in a process group of its own, and nothing of that group
/// is left afterwards, even if the caller is interrupted.
std::string run_filter(const Filter& filter, std::string_view input);

}  // namespace reprise
