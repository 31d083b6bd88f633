#include "base/text/failure_lines.hpp"

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include <fmt/core.h>

#include "base/text/excerpts.hpp"
#include "base/text/lines.hpp"

namespace reprise {
namespace {

using Phrases = std::initializer_list<std::string_view>;
constexpr std::string_view digits = "0123456789";

bool starts_with_any(std::string_view line, Phrases leads) {
  return std::ranges::any_of(leads, [&](std::string_view lead) { return line.starts_with(lead); });
}

bool has_any(std::string_view line, Phrases parts) {
  return std::ranges::any_of(
      parts, [&](std::string_view part) { return line.find(part) != std::string_view::npos; });
}

/// Without the "[task] " that a runner of several tasks puts before each line.
std::string_view without_label(std::string_view line) {
  line = trim(line);
  const std::size_t end = line.starts_with('[') ? line.find("] ") : std::string_view::npos;
  return end < line.find(' ') ? trim(line.substr(end + 2)) : line;
}

/// The number in "3 failed" or "failed: 3", where `size` bytes at `at` are the word.
std::optional<std::int64_t> count_at(std::string_view line, std::size_t at, std::size_t size) {
  std::string_view after = line.substr(at + size);
  if (after.starts_with(": ") || after.starts_with("s: ")) {
    after = trim(after.substr(2));
    if (const auto count = parse_count(after.substr(0, after.find_first_not_of(digits))))
      return count;
  }
  const std::string_view before = trim(line.substr(0, at));
  const std::size_t start = before.find_last_not_of(digits) + 1;
  const bool stands_alone = start == 0 || before[start - 1] == ' ' || before[start - 1] == '(';
  return parse_count(stands_alone ? before.substr(start) : "");
}

/// The highest that goes with any of the `words`.
std::optional<std::int64_t> count_of(std::string_view line, Phrases words) {
  std::optional<std::int64_t> highest;
  for (const std::string_view word : words) {
    for (std::size_t at = line.find(word); at != std::string_view::npos;
         at = line.find(word, at + 1))
      highest = std::max(highest, count_at(line, at, word.size()));
  }
  return highest;
}

/// Whether it may sum a run up, and is not prose or code that speaks of such numbers.
bool is_tally(std::string_view line) {
  line.remove_prefix(std::min(line.size(), line.find_first_not_of("= ")));
  return (!line.empty() && digits.find(line.front()) != std::string_view::npos &&
          line.find_first_not_of(digits) < line.find_first_of(":\t") && line.size() < 120) ||
         starts_with_any(line,
                         {"tests", "test files", "test suites", "test result", "failed!", "passed!",
                          "found ", "✖ ", "[doctest]", "test cases:", "summary", "errors  "});
}

std::optional<LineKind> kind_of_tally(std::string_view line) {
  if (starts_with_any(line, {"ℹ fail ", "# fail "}))
    return line.ends_with(" 0") ? LineKind::tests_passed : LineKind::tests_failed;
  if (!is_tally(line)) return std::nullopt;
  const auto failed = line.ends_with(" fail")
                          ? count_of(line, {"fail"})
                          : count_of(line, {"failed", "failing", "failure", "tests failed"});
  const auto errors = count_of(line, {"error", "issue", "offense"});
  const auto passed = count_of(line, {"passed", "pass", "example", "tests,", "runs,", "tests run"});
  if (failed > 0 || (errors > 0 && (passed || line.ends_with('=')))) return LineKind::tests_failed;
  if (errors > 0) return LineKind::lint_failed;
  if (passed > 0 || (failed == 0 && line.find('%') != std::string_view::npos))
    return LineKind::tests_passed;
  return errors == 0 ? std::optional(LineKind::lint_passed) : std::nullopt;
}

/// For "dir/file.c:12:5: text", "file.c:12: text" and "file.ts(12,5): text".
std::optional<LineKind> kind_of_located(std::string_view line, std::string_view lower) {
  if (starts_with_any(line, {"at ", "test at ", "❯ ", "# ./"})) {
    // A frame of a stack is worth telling if it is in the project.
    const std::string_view frame = line.substr(line.rfind(':') + 1);
    if (line.find(':') != std::string_view::npos &&
        (line.starts_with('#') || frame.find_first_of(digits) == 0))
      return has_any(line, {"node_modules", "node:", "org.junit", "java.base"}) ? LineKind::other
                                                                                : LineKind::located;
  }
  if (starts_with_any(line, {"vet: ", "--> "})) line.remove_prefix(line.find(' ') + 1);
  const std::size_t end = line.find_first_of(":( ");
  if (end == std::string_view::npos || line[end] == ' ' || line.rfind('.', end) > end)
    return std::nullopt;
  const std::string_view rest = line.substr(end + 1);
  const std::string_view place = rest.substr(0, rest.find(' '));
  if (place.empty() || digits.find(place.front()) == std::string_view::npos ||
      place.find_first_not_of("0123456789:,)") != std::string_view::npos)
    return std::nullopt;
  if (has_any(lower, {": warning", ": note", "- warning", ":   required "})) return LineKind::other;
  const bool has_column = std::ranges::count(place, ':') == 2;
  return (has_column && place != rest) || has_any(lower, {": error", ": fatal error", " - error "})
             ? LineKind::diagnostic
             : LineKind::located;
}

std::optional<LineKind> kind_of_verdict(std::string_view line) {
  if (line == "FAIL" ||
      starts_with_any(line, {"FAIL\t", "FAILED (", "The following tests FAILED", "✖ failing tests",
                             "failures:", "Failures:", "Failed examples:"}))
    return LineKind::tests_failed;
  if (line.starts_with("not ok ") && has_any(line, {"# TODO"})) return LineKind::other;
  if (starts_with_any(line, {"--- FAIL", "FAIL ", "FAIL:", "FAILED ", "not ok ", "(fail) ", "✖ ",
                             "✗ ", "✘ ", "× ", "✕ ", "[  FAILED  ] ", "ERROR: test", "rspec ./"}) ||
      (line.starts_with("ERROR ") && has_any(line, {".py"})) || line.ends_with(" (Failed)") ||
      (line.starts_with("● ") && has_any(line, {" › "})) || has_any(line, {"***Failed"}) ||
      (line.ends_with(" FAILED") && has_any(line, {"...", " > "})))
    return LineKind::failed_test;
  if (starts_with_any(line, {"panic: ", "Traceback (most", "Segmentation fault",
                             "fatal error: ", "WARNING: DATA RACE"}))
    return LineKind::crash;
  if (starts_with_any(
          line, {"ERROR task failed", "npm ERR!", "npm error", "ELIFECYCLE", "error: script \"",
                 "error: Recipe", "error Command failed", "FAILED: ", "error: could not compile",
                 "error: test failed", "BUILD FAIL", "ninja: build stopped", "task: Failed",
                 "exit status "}) ||
      (starts_with_any(line, {"make", "gmake"}) && has_any(line, {": *** ["})))
    return LineKind::run_failed;
  if (line == "PASS" || line == "OK" ||
      starts_with_any(line,
                      {"ok ", "ok\t", "--- PASS", "PASS ", "PASS:", "(pass) ", "✔", "✓", "OK ("}) ||
      line.ends_with("... ok"))
    return LineKind::passed_test;
  if (line.starts_with("BUILD SUCCESS")) return LineKind::tests_passed;
  if (starts_with_any(line, {"All checks passed", "Success: no issues", "All matched files use",
                             "Finished `dev` ", "Finished `release` "}))
    return LineKind::lint_passed;
  return std::nullopt;
}

bool is_banner(std::string_view line) {
  const auto is_letter = [](unsigned char byte) { return std::isalnum(byte) != 0 || byte >= 0x80; };
  return std::ranges::none_of(line, is_letter) ||
         starts_with_any(line, {"===", "$ ", "> ", "# ", "?  ", "Finished in ", "___", "⎯⎯", "ℹ "});
}

/// For "12:5  error  text", which ESLint prints below the name of the file.
bool is_below_file(std::string_view line) {
  const std::size_t end = line.find_first_not_of("0123456789:");
  return end != std::string_view::npos && line.find(':') < end &&
         trim(line.substr(end)).starts_with("error  ");
}

bool speaks_of_failure(std::string_view lower) {
  return has_any(lower, {"error", "fail", "fatal", "panic", "exception", "assert", "expected",
                         "received", "denied", "refused", "cannot", "could not", "not found",
                         "no such", "undefined", "timed out", "invalid", "conflict"}) &&
         !has_any(lower, {"-werror"});
}

struct Line {
  std::string text;
  LineKind kind = LineKind::other;
};

/// Each once. A message whose place stands on another line is joined with that.
std::vector<Line> lines_in(std::string_view output) {
  constexpr std::size_t longest_path = 300;
  std::vector<Line> lines;
  std::string_view file;
  std::string_view previous;
  while (!output.empty()) {
    const std::string_view whole = take_line(output);
    const std::string_view text = trim(whole);
    if (text.empty()) continue;
    if (text.starts_with("--> ") && !lines.empty() && !previous.starts_with("--> ")) {
      lines.back().text.append(" ").append(text);
      lines.back().kind = previous.starts_with("warning") ? LineKind::banner : LineKind::diagnostic;
    } else if (is_below_file(text) && !file.empty()) {
      lines.push_back({fmt::format("{}:{}", file, one_line(text)), LineKind::diagnostic});
    } else {
      lines.push_back({std::string(text), kind_of_line(text)});
    }
    if (whole.starts_with('/') && text.size() < longest_path) file = text;
    previous = text;
  }
  return lines;
}

bool gives_reason(const Line& line) {
  return line.kind == LineKind::diagnostic || line.kind == LineKind::located ||
         line.kind == LineKind::error || line.kind == LineKind::crash;
}

bool says_nothing(const Line& line) {
  return !gives_reason(line) && line.kind != LineKind::other && line.kind != LineKind::failed_test;
}

/// A test's log has its progress as well as its complaints, which come later and sound like ones.
std::vector<std::size_t> best_first(std::span<const Line> lines, std::vector<std::size_t> places) {
  const auto complains = [&](std::size_t at) {
    const std::string lower = ascii_lower(lines[at].text);
    return lines[at].kind != LineKind::located || lower.starts_with("at ") ||
           speaks_of_failure(lower) || has_any(lower, {"want", "should", "got "});
  };
  const auto rest = std::ranges::stable_partition(places, complains);
  std::ranges::reverse(rest);
  return places;
}

/// The lines around a failed test's that are its own: those after it, or else those before.
std::vector<std::size_t> reasons_for(std::span<const Line> lines, std::size_t test) {
  constexpr std::size_t reach = 40;
  const auto is_own = [&](std::size_t at) {
    if (at >= lines.size() || lines[at].kind == LineKind::failed_test) return false;
    const bool marks_source = starts_with_any(lines[at].text, {"> ", "|"});
    return marks_source || !says_nothing(lines[at]);
  };
  std::vector<std::size_t> found;
  for (std::size_t at = test + 1; at < test + reach && is_own(at); ++at) {
    if (gives_reason(lines[at])) found.push_back(at);
  }
  if (!found.empty()) return best_first(lines, std::move(found));
  for (std::size_t at = test - 1; at + reach > test && is_own(at) && found.size() < 4; --at) {
    if (gives_reason(lines[at])) found.insert(found.begin(), at);
  }
  return best_first(lines, std::move(found));
}

}  // namespace

LineKind kind_of_line(std::string_view line) {
  constexpr std::size_t enough = 300;
  line = without_label(line).substr(0, enough);
  const std::string lower = ascii_lower(line);
  if (const auto kind = kind_of_tally(lower)) return *kind;
  if (line.starts_with("✖ ") && has_any(line, {" problem"})) return LineKind::banner;
  if (const auto kind = kind_of_verdict(line)) return *kind;
  if (const auto kind = kind_of_located(line, lower)) return *kind;
  if (starts_with_any(line, {"error[", "error TS", "error: ", "CMake Error", "E   "}) ||
      is_below_file(line))
    return LineKind::diagnostic;
  if (is_banner(line)) return LineKind::banner;
  return speaks_of_failure(lower) ? LineKind::error : LineKind::other;
}

namespace {

std::vector<std::size_t> places_of(const std::vector<Line>& lines,
                                   std::initializer_list<LineKind> kinds) {
  std::vector<std::size_t> found;
  for (std::size_t at = 0; at < lines.size(); ++at) {
    if (std::ranges::count(kinds, lines[at].kind) > 0) found.push_back(at);
  }
  return found;
}

/// `tests` and `faults` are the places of the failed tests, and of the diagnostics and crashes.
std::set<std::size_t> telling_lines(const std::vector<Line>& lines,
                                    const std::vector<std::size_t>& tests,
                                    const std::vector<std::size_t>& faults) {
  constexpr std::size_t most_lines = 6;
  std::set<std::size_t> chosen;
  const auto choose = [&](std::span<const std::size_t> places, std::size_t most) {
    for (const std::size_t at : places.first(std::min(most, places.size()))) {
      if (chosen.size() < most_lines) chosen.insert(at);
    }
  };
  std::vector<std::size_t> rest =
      places_of(lines, {LineKind::other, LineKind::error, LineKind::located});
  if (tests.size() + faults.size() + rest.size() <= most_lines) {
    choose(tests, most_lines);
    choose(rest, most_lines);
  }
  for (const std::size_t test : tests) {
    if (chosen.size() + 2 < most_lines) choose({&test, 1}, 1);
    if (chosen.contains(test)) choose(reasons_for(lines, test), test == tests.back() ? 4 : 2);
  }
  const bool lacks_reason = std::ranges::includes(tests, chosen);
  choose(faults, most_lines - 1);
  std::ranges::reverse(rest);
  if (lacks_reason && !tests.empty() && !faults.empty()) {
    choose(places_of(lines, {LineKind::located}), 1);
  } else if (lacks_reason && faults.empty()) {
    choose(best_first(lines, places_of(lines, {LineKind::error, LineKind::located})),
           tests.empty() ? most_lines / 2 : most_lines);
  }
  // An exception's message comes last, and so may the verdict of a tool that is not known here.
  const bool has_trace = !faults.empty() && lines[faults.back()].text.starts_with("Traceback");
  if (has_trace || (tests.empty() && faults.empty())) choose(rest, most_lines / 2);
  if (chosen.empty()) choose(places_of(lines, {LineKind::tests_failed, LineKind::lint_failed}), 2);
  return chosen;
}

}  // namespace

std::string failure_lines(std::string_view output) {
  constexpr std::int64_t heaviest_line = 240;
  std::vector<Line> lines = lines_in(output);
  std::set<std::string> seen;
  std::erase_if(lines,
                [&](const Line& it) { return !says_nothing(it) && !seen.insert(it.text).second; });
  const std::vector<std::size_t> tests = places_of(lines, {LineKind::failed_test});
  const std::vector<std::size_t> faults = places_of(lines, {LineKind::diagnostic, LineKind::crash});
  const std::set<std::size_t> chosen = telling_lines(lines, tests, faults);

  const auto is_left_out = [&chosen](std::size_t at) { return !chosen.contains(at); };
  const auto left_out = std::ranges::count_if(tests.empty() ? faults : tests, is_left_out);
  std::string text;
  for (const std::size_t at : chosen)
    text.append(without_middle(lines[at].text, heaviest_line, " ... ")).append("\n");
  if (left_out > 0) text += fmt::format("[{} more of this kind]", left_out);
  return std::string(trim(text));
}

}  // namespace reprise
