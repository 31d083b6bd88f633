// The input's first line is a query. The rest is what a user typed, a tool printed or a file holds.
#include <algorithm>
#include <array>
#include <string>
#include <utility>
#include <vector>

#include "base/secrets/mask.hpp"
#include "base/text/excerpts.hpp"
#include "base/text/failure_lines.hpp"
#include "base/text/folding.hpp"
#include "base/text/lines.hpp"
#include "base/text/quote.hpp"
#include "base/text/tokens.hpp"
#include "base/text/utf8.hpp"
#include "client/recall/query.hpp"
#include "client/recall/reader.hpp"
#include "client/setup/command.hpp"
#include "daemon/skills/output_lines.hpp"
#include "daemon/tracker/sql_todos.hpp"
#include "daemon/tracker/verdicts.hpp"
#include "proto/user_words.hpp"
#include "tests/fuzz/checks.hpp"
#include "tests/fuzz/targets.hpp"

namespace reprise::fuzz {
namespace {

void check_fit_for_a_terminal(std::string_view text) {
  require(is_valid_utf8(text), "what is shown is UTF-8", text);
  for (std::string_view rest = text; !rest.empty();) {
    const CodePoint point = first_code_point(rest);
    require(!is_control(point.value) || point.value == '\n' || point.value == '\t',
            "what is shown has no controls", text);
    rest.remove_prefix(point.size);
  }
}

void check_shortening(std::string_view text) {
  constexpr std::int64_t weight = 100;
  const std::string shortened = without_middle(text, weight, " ... ");
  require(is_valid_utf8(shortened), "a cut is between characters", shortened);
  require(weight_of(shortened) <= weight, "a shortened text fits", shortened);
  const std::string telling = failure_lines(text);
  require(is_valid_utf8(telling) && std::ranges::count(telling, '\n') <= 6,
          "an error is told in a few lines", telling);
}

void check_quoting(std::string_view text) {
  const std::string quote = as_quote(text, "| ");
  require(!holds(quote, "</system-") && !holds(quote, "<user-"), "a quote has no speaker's tag",
          quote);
  for (std::string_view rest = quote; !rest.empty();)
    require(take_line(rest).starts_with("| "), "each line of a quote has the margin", quote);
}

void check_search(std::string_view words, std::string_view text) {
  if (is_blank(words)) return;
  const Query query(words);
  const QueryMatch match = query.match(text);
  require(query.may_match(serialize_json(json::string(text)), match.fit.words),
          "a row that matches is not passed over", text);
  require((match.fit.words == 0) == match.places.empty(), "a match has a place", text);
  for (const std::size_t place : match.places) {
    require(place < text.size(), "a place is in the text", text);
    check_fit_for_a_terminal(PlacedEntry{{.text = std::string(text)}}.part(place, Query::reach));
  }
}

/// The text's first half is a file, and the second what a tool printed.
void check_output_lines(std::string_view text) {
  const std::string_view file = text.substr(0, text.size() / 2);
  const std::array printed{text.substr(file.size())};
  const OutputLines output(printed);
  const std::vector<std::string_view> lines = lines_of(file);
  const OutputLines::Match match = output.find(lines);
  require(match.shown.size() == lines.size(), "each line of a file is shown or not");
  const std::string shown = excerpt(file, match.shown);
  for (const std::string_view line : lines_of(shown))
    require(printed[0].find(line) != std::string_view::npos, "an excerpt was printed", line);
}

/// Any text may be a command line, and any other its output.
void check_verdicts(std::string_view command, std::string_view output) {
  const Script script = script_of(command, {"/project", "/home/me"});
  std::vector<Check> checks;
  for (const bool failed : {true, false}) {
    for (Check& run : judge(script, {.failed = failed, .output = output}).checks) {
      require(!run.scopes.empty() && is_valid_utf8(run.command), "a check has a command", command);
      add_check(checks, std::move(run));
    }
  }
}

void check_hook_command(std::string_view folder, std::string_view command) {
  static_cast<void>(is_hook_command(command));
  const std::string program = "/" + std::string(folder) + "/reprise-hook";
  const std::string written = hook_command(program, "any");
  require(program_in_command(written, "reprise-hook") == program && is_hook_command(written),
          "a hook's command is known again", written);
}

}  // namespace

void texts(std::string_view input) {
  check_fit_for_a_terminal(without_controls(input));
  const std::string repaired = repair_utf8(std::string(input));
  std::string_view text = repaired;
  const std::string_view query = take_line(text);
  require(is_valid_utf8(mask_text(text)), "masking keeps characters whole", text);
  if (const auto request = pin_request_in(text))
    require(text.find(request->text) != std::string_view::npos, "a pin is as it was typed", text);
  check_shortening(text);
  check_quoting(text);
  check_search(query, text);
  check_output_lines(text);
  check_verdicts(query, text);
  check_verdicts(text, query);
  check_hook_command(query, text);
  for (const Todo& todo : todo_edit_in(text).changes)
    require(is_valid_utf8(todo.content.value_or("")), "a todo from SQL has whole characters", text);
}

}  // namespace reprise::fuzz
