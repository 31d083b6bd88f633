// Reads the output of test runners, compilers and linters, line by line.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace reprise {

enum class LineKind : std::uint8_t {
  other,
  failed_test,   ///< It names one.
  diagnostic,    ///< A compiler's or a linter's error.
  located,       ///< Any other that begins with a file and a line, as a test's log does.
  error,         ///< It has a word of failure, which proves nothing.
  tests_failed,  ///< These three say only that something failed.
  lint_failed,
  run_failed,
  crash,         ///< An exception or a panic begins.
  passed_test,   ///< It names one, or a group.
  tests_passed,  ///< These two sum a whole run up.
  lint_passed,
  banner,  ///< It says nothing.
};

/// `line` has no colours.
LineKind kind_of_line(std::string_view line);

/// The few lines of a failed command's output that say what failed and why, in their order.
std::string failure_lines(std::string_view output);

}  // namespace reprise
