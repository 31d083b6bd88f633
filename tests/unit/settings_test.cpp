#include <ostream>

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "base/os/environment.hpp"
#include "config/settings_reader.hpp"
#include "config/text_file.hpp"
#include "proto/globs.hpp"

namespace reprise {
namespace {

Configuration parse(std::string_view text) {
  return parse_settings(text, "/etc/config.toml");
}

/// Each on a line, as "place: reason".
std::string errors_in(std::string_view text) {
  std::string errors;
  for (const Problem& each : parse(text).problems)
    errors += fmt::format("{}{}: {}", errors.empty() ? "" : "\n", each.path, each.reason);
  return errors;
}

TEST_CASE("the annotated file holds the defaults") {
  const fs::path file = REPRISE_SOURCE "/config/config.toml";
  REQUIRE(fs::exists(file));
  CHECK(read_settings(file).general == Settings{});
}

TEST_CASE("no file is needed") {
  CHECK(read_settings("/no/such/file").general == Settings{});
}

TEST_CASE("a host's section overrides only what it sets, wherever it stands") {
  const Configuration read = parse(
      "[hosts.codex.replay]\nbudget_tokens = 5\n[replay]\nbudget_tokens = 9\nnever = ['x']\n");
  CHECK(read.for_host("codex").replay.budget_tokens == 5);
  CHECK(read.for_host("codex").replay.never == std::vector<std::string>{"x"});
  CHECK(read.for_host("other").replay.budget_tokens == 9);
}

TEST_CASE("paths start at the home folder or at the file") {
  CHECK(parse("skills.paths = ['~/a', 'b', '/c']").general.skills.paths ==
        std::vector<fs::path>{home_folder() / "a", "/etc/b", "/c"});
}

TEST_CASE("a letter beyond ASCII is text in a string, and an error outside one") {
  for (const std::string letter : {"é", "ж", "あ", "\uFB50"}) {
    CAPTURE(letter);
    CHECK(parse("replay.never = [\"\"\"a\\\n  " + letter + "\"\"\"]").general.replay.never ==
          std::vector<std::string>{"a" + letter});
    CHECK(parse(letter + " = 1").is_unreadable);
    CHECK(parse("replay.budget_tokens = 1" + letter).is_unreadable);
  }
}

TEST_CASE("letter case does not matter") {
  CHECK(parse("[Skills]\nCatalog = 'BRIEF'").general.skills.catalog == CatalogMode::brief);
}

TEST_CASE("an error has the file, the line and the cause") {
  CHECK(errors_in("[compaction]\n\nlimit_token = 1") ==
        R"(/etc/config.toml:3: unknown key "limit_token" (did you mean "limit_tokens"?))");
  CHECK(errors_in("[hosts.x.replay]\nbudget_tokens = '9'") ==
        "/etc/config.toml:2: hosts.x.replay.budget_tokens must be a whole number from "
        "1 to 1000000000, without quotes");
  CHECK(errors_in("skills.exclude = ['a', 1]") ==
        "/etc/config.toml:1: skills.exclude[1] must be text in quotes");
  CHECK(errors_in("replay = 1") == "/etc/config.toml:1: replay must be a section, [replay]");
  CHECK(errors_in("\n[skills").starts_with("/etc/config.toml:2: "));
}

TEST_CASE("a bad key costs only that key") {
  const Configuration read = parse(
      "pins = 1\noff.folders = ['/a', 2, '/b']\nskills.exclude = 'x'\nskills.catalog = 'some'\n"
      "[compaction]\nsummarizer = ['a', 1]\nmodels = {m = 0}\ntimeout_s = 5\nlimit_tokens = 0");
  Settings expected;
  expected.off.folders = {"/a", "/b"};
  expected.skills.exclude = {"x"};
  expected.compaction.timeout_s = 5;
  CHECK(read.general == expected);
  CHECK(read.problems.size() == 6);
}

TEST_CASE("in doubt, no text is stored") {
  CHECK_FALSE(parse("replay.user_words = 'false'").general.replay.user_words);
  CHECK_FALSE(parse("replay.task_state = 1").general.replay.task_state);
  const ReplaySettings unparsed = parse("[replay").general.replay;
  CHECK_FALSE(unparsed.user_words);
  CHECK_FALSE(unparsed.task_state);
}

TEST_CASE("text is decoded as its editor wrote it") {
  using namespace std::string_view_literals;
  CHECK(decode_text("\xEF\xBB\xBF"
                    "a\r\nb\rc\n")
            .text == "a\nb\nc\n");
  CHECK(decode_text("\xFF\xFE"
                    "a\0\x3D\xD8\x00\xDE"sv)
            .text == "a😀");
  CHECK(decode_text("\xFE\xFF\0a\0b\0\xE9"sv).text == "abé");
}

TEST_CASE("no encoding is guessed: without a byte-order mark, a file is UTF-8") {
  using namespace std::string_view_literals;
  CHECK(decode_text("\0a\0b"sv).text == "\0a\0b"sv);
  const DecodedText decoded = decode_text("caf\xE9 \x93x\x94 é");
  CHECK(decoded.text == "caf\uFFFD \uFFFDx\uFFFD é");
  CHECK(decoded.ill_formed);
}

TEST_CASE("an ill-formed byte is found, and a long letter is whole, at any offset") {
  for (std::size_t offset = 0; offset < 200; ++offset) {
    CAPTURE(offset);
    const std::string before(offset, 'a');
    const std::string after(100, 'b');
    CHECK_FALSE(decode_text(fmt::format("{}😀{}", before, after)).ill_formed);
    CHECK(decode_text(fmt::format("{}{}{}", before, "\xE9", after)).ill_formed);
    CHECK(decode_text(before + "\xF0\x9F").ill_formed);
  }
}

TEST_CASE("in a list of rules the last match wins") {
  const std::vector<std::string> rules{"*", "!git-*", "git-push"};
  CHECK(matches_rules(rules, "pdf"));
  CHECK_FALSE(matches_rules(rules, "git-log"));
  CHECK(matches_rules(rules, "git-push"));
}

}  // namespace
}  // namespace reprise
