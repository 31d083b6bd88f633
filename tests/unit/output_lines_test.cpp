#include "daemon/skills/output_lines.hpp"

#include <array>
#include <ostream>
#include <string>

#include <doctest/doctest.h>

namespace reprise {
namespace {

constexpr std::string_view file =
    "Read the diff.\n\n  Run the tests.\n```\nmake\n```\nThen commit.";

/// For each line of `file` that is not blank: 1 if `output` shows it.
std::string shown_by(std::string_view output) {
  const std::array texts{output};
  std::string digits;
  for (const bool shown : OutputLines(texts).find(lines_of(file)).shown)
    digits += shown ? '1' : '0';
  return digits;
}

TEST_CASE("an output shows the lines that it has, however a tool has laid them out") {
  struct Row {
    std::string_view output;
    std::string_view shown;
  };
  for (const Row& row : std::to_array<Row>({
           {file, "111111"},
           {"Exit code: 0\nOutput:\nRead the diff.\nRun the tests.\n", "110000"},
           {"     1\tRead the diff.\n     2\t\n     3\t  Run the tests.\n", "110000"},
           {"     1  Read the diff.\n     2  \n     3    Run the tests.\n", "110000"},
           {"5: make\n6: ```\n7: Then commit.", "000111"},
           {"Read the diff.\nRun the tests.\n[1 line cut]\nmake\n```\nThen commit.", "110111"},
           {"Read the diff. Or do not.", "000000"},
           {"```\nls\n```", "000000"},
           {"", "000000"},
       })) {
    CAPTURE(row.output);
    CHECK(shown_by(row.output) == row.shown);
  }
}

TEST_CASE("lines that one file has claimed are not found for its copy") {
  const std::array texts{file};
  OutputLines printed(texts);
  printed.claim(printed.find(lines_of(file)));
  CHECK(printed.find(lines_of(file)).places.empty());
}

TEST_CASE("several outputs hold a body between them") {
  const std::array<std::string_view, 2> texts{"Read the diff.\nRun the tests.\n```",
                                              "make\n```\nThen commit."};
  CHECK(OutputLines(texts).holds(file));
  CHECK_FALSE(OutputLines(std::span(texts).first(1)).holds(file));
}

TEST_CASE("an excerpt keeps the layout of its lines, and marks each gap") {
  CHECK(excerpt(file, {true, true, false, false, false, true}) ==
        "Read the diff.\n\n  Run the tests.\n[...]\nThen commit.");
  CHECK(excerpt(file, {false, false, false, true, false, false}) == "[...]\nmake\n[...]");
}

}  // namespace
}  // namespace reprise
