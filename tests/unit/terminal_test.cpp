#include "client/cli/terminal.hpp"

#include <ostream>

#include <doctest/doctest.h>

#include "client/cli/format.hpp"

namespace reprise {
namespace {

TEST_CASE("columns are aligned, with no blanks at a line's end") {
  Page page(false, std::nullopt);
  page.table({{"a", "bb", "c"}, {"long", "", "d"}, {"e", "f", ""}}, 1);
  CHECK(page.text() == " a     bb  c\n long      d\n e     f\n");
}

TEST_CASE("the last column is clipped at the terminal's edge") {
  Page page(false, 20);
  page.table({{"name", "a description that goes on"}}, 0, true);
  CHECK(page.text() == "name  a descripti...\n");
}

TEST_CASE("only the page's own colour reaches the terminal") {
  Page page(true, std::nullopt);
  page.line({{"a\x1B]0;x\x07\n\u009B", Tone::bad}});
  page.block("b\r\tc\nd");
  CHECK(page.text() == "\x1B[31ma�]0;x� �\x1B[0m\nb�\tc\nd\n");
  CHECK(escape_controls_in_json("\"\u009B\x7F é\"") == R"("\u009b\u007f é")");
}

TEST_CASE("figures and times") {
  CHECK(grouped(999) == "999");
  CHECK(grouped(1'234'567) == "1,234,567");
  CHECK(ago(0, 1000) == "just now");
  CHECK(ago(0, 185'000) == "3m ago");
  CHECK(ago(0, 200'000'000) == "2d ago");
  CHECK(fill_bar(41, 100).text == "[####------]  41%");
  CHECK(fill_bar(250, 100).text == "[##########] 250%");
  CHECK(fill_bar(std::nullopt, 100).text == "[----------]    ?");
}

}  // namespace
}  // namespace reprise
