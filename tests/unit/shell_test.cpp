#include "base/text/shell.hpp"

#include <doctest/doctest.h>

#include "base/text/steps.hpp"

namespace reprise {
namespace {

/// The words of each step, with a bar after each step.
std::string steps_in(std::string_view script) {
  std::string text;
  for (const Step& step : steps_of(script, {"/project", "/home/me"})) {
    for (const std::string& word : step.words) text += word + ' ';
    text += '|';
  }
  return text;
}

TEST_CASE("each command knows how it leads to the next") {
  std::vector<Joint> joints;
  for (const ShellCommand& each : parse_commands("a && b || c | d |& e & (f) && g; h"))
    joints.push_back(each.joint);
  using enum Joint;
  CHECK(joints ==
        std::vector{on_success, on_failure, pipe, pipe, background, on_success, always, always});
}

TEST_CASE("a redirection is neither a joint nor an argument") {
  CHECK(steps_in("make -j 2 2>&1") == "make -j 2 |");
  const std::vector<Step> steps = steps_of("a 2>err.txt >>out.txt; b &>all.txt", {});
  REQUIRE(steps.size() == 2);
  CHECK(steps[0].writes == CommandWords{"out.txt"});
  CHECK(steps[1].writes == CommandWords{"all.txt"});
}

TEST_CASE("a here-document and a comment run nothing") {
  CHECK(steps_in("cat > a.sh <<'END'\npytest # it's\nEND\nls") == "cat |ls |");
  CHECK(steps_in("cat <<-END\n\tpytest\n\tEND\nls") == "cat |ls |");
  CHECK(steps_in("cat <<END\npytest") == "cat |");
  CHECK(steps_in("# don't; pytest\nls a#b # and; make") == "ls a#b |");
  CHECK(steps_of("git commit -m \"$(cat <<'END'\nSay \"a; b\nEND\n)\" && ls", {}).size() == 2);
}

TEST_CASE("a here-document's words are still there to be masked") {
  const std::vector<ShellCommand> commands = parse_commands("sh <<END\nlogin -p x\nEND\n");
  REQUIRE(commands.size() > 1);
  CHECK(commands[1].words.at(0).text == "login");
  CHECK(commands[1].is_data);
}

TEST_CASE("a command goes on after a substitution") {
  CHECK(steps_in("rg x $(go env HOME)/a_test.go -n; ls") == "rg x $/a_test.go -n |ls |");
  CHECK(steps_in("d=$(pwd); ls") == "ls |");
  CHECK(steps_in("echo $(a $(b)) $((1 + 2)) c") == "echo $ $ c |");
  const std::vector<Step> steps = steps_of("go vet $(go list ./...) | tail", {});
  REQUIRE(steps.size() == 1);
  CHECK(steps[0].filters == std::vector<CommandWords>{{"tail"}});
}

TEST_CASE("only some steps decide the exit status") {
  const auto deciding = [](std::string_view script) {
    std::string programs;
    for (const Step& step : steps_of(script, {}))
      programs += step.decides_exit ? step.program() : "";
    return programs;
  };
  CHECK(deciding("a; b && c") == "bc");
  CHECK(deciding("a && b | tail") == "a");
  CHECK(deciding("a || true").empty());
  CHECK(deciding("set -eo pipefail; a | tail; b") == "ab");
  CHECK(deciding("a &").empty());
}

TEST_CASE("a cd holds until its subshell ends") {
  const std::vector<Step> steps = steps_of("cd a; (cd b && x); y", {"/project", "/home/me"});
  REQUIRE(steps.size() == 2);
  CHECK(steps[0].folders.working == "/project/a/b");
  CHECK(steps[1].folders.working == "/project/a");
}

}  // namespace
}  // namespace reprise
