#include <doctest/doctest.h>

#include "daemon/session/task_text.hpp"
#include "daemon/session/withdrawal.hpp"
#include "tests/unit/tracking.hpp"

namespace reprise {
namespace {

/// A session, and what its task block would say.
struct Worked : Tracking {
  using Tracking::Tracking;

  [[nodiscard]] std::string block() const {
    const auto record = task_record(task, {.directory = "/project", .outcome_tokens = 2000});
    return record ? record->text : "";
  }
  [[nodiscard]] bool says(std::string_view part) const {
    return block().find(part) != std::string::npos;
  }
  void edit(std::string_view file) { call(ToolRole::editor, json::value(file), {.exit = 0}); }
};

#define CHECK_SAYS(work, part) CHECK_MESSAGE((work).says(part), (work).block())
#define CHECK_LACKS(work, part) CHECK_MESSAGE(!(work).says(part), (work).block())

constexpr const char* go_failure =
    "=== RUN   TestRound\n--- FAIL: TestRound (0.00s)\n    price_test.go:14: got 3, want 4\n"
    "FAIL\nFAIL\tshop/price\t0.01s\nFAIL\n";
constexpr const char* go_pass = "ok  \tshop/price\t0.01s\n";

TEST_CASE("field report 70: a failure that is piped into tail is one") {
  Worked it;
  it.shell("go test ./... 2>&1 | tail -20", go_failure);
  CHECK_SAYS(it,
             "- [failed] go test ./... 2>&1 | tail -20\n  | --- FAIL: TestRound (0.00s)\n"
             "  | price_test.go:14: got 3, want 4\n</task-state>");
}

TEST_CASE("field report 71: a wider pass, or one that is spelt otherwise, closes a failure") {
  Worked it;
  it.shell("pytest -x tests/a.py", "FAILED tests/a.py::test_a\n1 failed in 0.1s", 1);
  it.shell("cd api && sh check.sh", "bad schema", 1);
  CHECK(std::ranges::count(it.task.checks, true, &Check::failed) == 2);
  it.shell("python -m pytest", "9 passed in 0.1s");
  it.call(ToolRole::shell, "./check.sh", {.exit = 0}, "/project/api");
  CHECK_LACKS(it, "[failed]");
}

TEST_CASE("field report 72: a pass in another folder closes nothing") {
  Worked it;
  it.shell("cd web && sh check.sh", "bad schema", 1);
  it.shell("cd api && sh check.sh");
  it.shell("sh check.sh");
  CHECK_SAYS(it, "- [failed] sh check.sh (exit 1) (in web)\n  | bad schema");
  CHECK_SAYS(it, "- [passed] sh check.sh (in api)");
}

TEST_CASE("forget finds a check by an argument that is past the cut of its command") {
  Worked it;
  it.shell("pytest tests/" + std::string(300, 'a') + ".py -k globex", "1 failed in 0.1s", 1);
  REQUIRE(it.task.checks.size() == 1);
  CHECK_LACKS(it, "globex");
  WithdrawText::Result tally;
  CHECK(withdraw(it.task, "Globex", tally).checks.empty());
}

TEST_CASE("a failure is listed if its command was known before its exit status") {
  Worked it;
  for (event::ToolResult result : {event::ToolResult(), event::ToolResult{.exit = 3}}) {
    it.add(event::ToolCall{"Bash", json::object{{"command", "./deploy.sh"}}}, "same");
    it.add(std::move(result), "same");
  }
  CHECK_SAYS(it, "- [failed] ./deploy.sh (exit 3)");
}

TEST_CASE("field report 73: slips, probes and empty searches are no failures") {
  Worked it;
  it.shell("git add a.c", "fatal: not a git repository", 128);
  it.shell("tool unknown-verb --help", "what?", 2);
  it.shell("rg 'a|b'", "", 1);
  it.shell("rg a $(go env GOROOT)/src/a_test.go", "", 1);
  it.shell("npm test", "npm error Missing script: \"test\"", 1);
  it.shell("python -m pytest", "python: No module named pytest", 1);
  CHECK(it.block().empty());
}

TEST_CASE("trying a program out, or on other code, gives no failure") {
  Worked it;
  it.shell("./bin/shop sync; echo \"exit=$?\"", "error: sync needs a source\nexit=1");
  it.shell("/tmp/shop-test sync; echo \"exit=$?\"", "error: sync needs a source\nexit=1");
  it.shell("go test ./a/... a_test.go", "named files must be .go files\nFAIL\t [setup failed]", 1);
  it.shell("python3 -c 'import yaml'", "ModuleNotFoundError: No module named 'yaml'", 1);
  it.shell("GOOS=windows go test ./a", "fork/exec a.test.exe: exec format error\nFAIL\tshop/a", 1);
  it.shell("git commit -m x", "On branch main\nnothing to commit, working tree clean", 1);
  it.shell("git stash && go test ./... ; git stash pop", go_failure);
  CHECK(it.block().empty());
}

TEST_CASE("a pass on stashed code, or one that only compiles, closes no failed test") {
  Worked it;
  it.shell("go test ./price", go_failure, 1);
  it.shell("git stash -u && go test ./price && git stash pop", go_pass);
  it.shell("go test -c ./price -o /dev/null");
  CHECK_SAYS(it, "- [failed] go test ./price (exit 1)");
}

TEST_CASE("a compiler's error closes once the package compiles, whichever tests then run") {
  constexpr const char* error =
      "price/a_test.go:9:2: undefined: round\nFAIL\tshop/price [build failed]";
  Worked it;
  it.shell("go test ./price -run TestOld", error, 1);
  it.shell("go build ./price");
  it.shell("go test ./cart", go_pass);
  CHECK_SAYS(it, "[failed]");
  it.shell("go test ./price -run TestNew", go_pass);
  CHECK_LACKS(it, "[failed]");
}

TEST_CASE("only a check's failure outlives its request") {
  Worked it;
  it.shell("curl -f localhost", "curl: (7) refused", 7);
  it.shell("go test ./...", go_failure, 1);
  CHECK_SAYS(it, "[failed] curl");
  it.task.begin_request();
  CHECK_LACKS(it, "curl");
  CHECK_SAYS(it, "[failed] go test");
}

TEST_CASE("tests that an excerpt leaves out are closed only by a run with names for them too") {
  std::string output;
  std::string names = "TestA";
  for (const char letter : std::string_view("ABCDEFGH")) {
    const std::string name = std::string("Test") + letter;
    output += "--- FAIL: " + name + " (0.00s)\n";
    if (letter != 'A' && letter != 'H') names += "|" + name;
  }
  Worked it;
  it.shell("make test", output + "FAIL\tshop/price\t0.01s\n", 2);
  CHECK_SAYS(it, "more of this kind]");
  it.shell("go test ./price -run '" + names + "'", go_pass);
  CHECK_SAYS(it, "[failed] make test");
  it.shell("go test ./price -run '" + names + "|TestH'", go_pass);
  CHECK_LACKS(it, "[failed]");
}

TEST_CASE("field report 74: what was read, changed, checked and committed, and no listings") {
  Worked it(profile_of("codex"));
  it.shell("sed -n 1,80p docs/rates.md", "Rates.");
  it.shell("sed -i 's/3/4/' src/rates.py");
  it.shell("pytest -q", "41 passed in 0.2s");
  it.shell("git commit -am 'Raise the rate'", "[main 1a2b3c4] Raise the rate\n 1 file changed");
  for (int count = 0; count < 6; ++count) it.shell("ls " + std::to_string(count), "a");
  CHECK_SAYS(it,
             "orders.\nFiles edited:\n- src/rates.py\nOther files read:\n- docs/rates.md\n"
             "Commits made:\n- 1a2b3c4 Raise the rate\nChecks, by their latest runs:\n"
             "- [passed] pytest -q\n</task-state>");
}

TEST_CASE("field report 75: a conclusion comes whole, or is only pointed to") {
  Worked it;
  const auto conclude = [&it](const std::string& id, const std::string& text) {
    it.add(event::SubagentChanged{
        {.id = id, .state = RunState::ended, .title = "Look", .conclusion = text}});
  };
  const std::string padding(1500, 'x');
  conclude("long", "Splendid, that is all.\n" + padding + "\nThe lock leaks.\n" + padding);
  CHECK_SAYS(it, "Look (`recall` finds its conclusion)");
  CHECK_LACKS(it, "Splendid");
  conclude("short", "Done.\nThe cache is stale.\nBye.");
  CHECK_SAYS(it, "  | The cache is stale.");
}

struct ToolSample {
  const char* command;
  const char* failing;
  std::vector<const char*> quoted;
  const char* passing;
};

TEST_CASE("each tool is judged by its output alone, and its failure is told by place and message") {
  const std::vector<ToolSample> samples = {
      {"pytest",
       "=== test session starts ===\nplatform linux\nrootdir: /project\ncollected 2 items\n\n"
       "t.py .F    [100%]\n=== FAILURES ===\n___ test_b ___\n    def test_b():\n"
       ">       assert f() == 2\nE       assert 1 == 2\n\nt.py:5: AssertionError\n"
       "=== short test summary info ===\nFAILED t.py::test_b - assert 1 == 2\n"
       "=== 1 failed, 1 passed in 0.02s ===",
       {"t.py::test_b", "t.py:5", "assert 1 == 2"},
       "t.py .x\n=== 1 passed, 1 xfailed, 2 warnings in 0.02s ==="},
      {"npx jest",
       "FAIL src/a.test.js\n  ● sum › adds\n\n    expect(received).toBe(expected)\n\n"
       "    Expected: 4\n    Received: 3\n\n      4 | test('adds', () => {\n"
       "    > 5 |   expect(sum(1, 2)).toBe(4);\n        |   ^\n\n"
       "      at Object.toBe (src/a.test.js:5:21)\n\nTest Suites: 1 failed, 1 total\n"
       "Tests:       1 failed, 2 passed, 3 total\nSnapshots:   0 total\nTime:        0.3 s",
       {"sum › adds", "Expected: 4", "Received: 3", "a.test.js:5"},
       "PASS src/a.test.js\nTest Suites: 1 passed, 1 total\nTests:       3 passed, 3 total"},
      {"pnpm vitest run",
       "⎯⎯⎯ Failed Tests 1 ⎯⎯⎯\n FAIL  a.test.ts > adds\nAssertionError: expected 3 to be 4\n"
       " ❯ a.test.ts:5:21\n      5|   expect(sum(1, 2)).toBe(4)\n⎯⎯⎯[1/1]⎯\n"
       " Test Files  1 failed (1)\n      Tests  1 failed | 2 passed (3)",
       {"a.test.ts > adds", "expected 3 to be 4", "a.test.ts:5"},
       " ✓ a.test.ts (3 tests) 2ms\n Test Files  1 passed (1)\n      Tests  3 passed (3)"},
      {"cargo test",
       "running 2 tests\ntest a ... ok\ntest b ... FAILED\n\nfailures:\n\n---- b stdout ----\n"
       "thread 'b' panicked at src/lib.rs:9:5:\nassertion `left == right` failed\n  left: 3\n"
       " right: 4\nnote: run with `RUST_BACKTRACE=1`\n\nfailures:\n    b\n\n"
       "test result: FAILED. 1 passed; 1 failed; 0 ignored",
       {"test b ... FAILED", "src/lib.rs:9", "left == right"},
       "test a ... ok\n\ntest result: ok. 2 passed; 0 failed; 0 ignored"},
      {"cargo build",
       "warning: unused import\n --> src/a.rs:1:5\n  |\nerror[E0308]: mismatched types\n"
       " --> src/lib.rs:2:5\n  |\n2 |     \"a\"\n  |     ^^^ expected `i32`\n"
       "error: could not compile `shop` (lib) due to 1 previous error",
       {"mismatched types --> src/lib.rs:2:5"},
       "warning: unused import\n --> src/a.rs:1:5\n    Finished `dev` profile in 0.2s"},
      {"npx tsc --noEmit",
       "src/a.ts(3,7): error TS2322: Type 'string' is not assignable to type 'number'.",
       {"src/a.ts(3,7): error TS2322"},
       ""},
      {"npx eslint .",
       "\n/project/a.js\n  3:7  error  'x' is never used  no-unused-vars\n\n"
       "✖ 1 problem (1 error, 0 warnings)\n",
       {"/project/a.js:3:7 error 'x' is never used"},
       "/project/a.js\n  3:7  warning  No console  no-console\n\n✖ 1 problem (0 errors, 1 "
       "warning)"},
      {"ruff check .",
       "F401 [*] `os` imported but unused\n --> a.py:1:8\n  |\n1 | import os\n\nFound 1 error.",
       {"imported but unused --> a.py:1:8"},
       "All checks passed!"},
      {"mypy .",
       "a.py:3: error: Name \"x\" is not defined  [name-defined]\nFound 1 error in 1 file",
       {"a.py:3: error"},
       "Success: no issues found in 3 source files"},
      {"make",
       "cc -c a.c\na.c:3:5: error: 'x' undeclared\nmake: *** [Makefile:2: a.o] Error 1",
       {"a.c:3:5: error"},
       "c++ -Werror -c a.cc\na.cc:9:2:   required from here\na.cc:3:5: warning: unused 'x'"},
      {"ctest",
       "1/2 Test #1: a ....   Passed    0.01 sec\n2/2 Test #2: b ....***Failed    0.01 sec\n\n"
       "50% tests passed, 1 tests failed out of 2\n\nThe following tests FAILED:\n\t  2 - b "
       "(Failed)",
       {"2 - b (Failed)"},
       "100% tests passed, 0 tests failed out of 2\n\nTotal Test time (real) =   0.02 sec"},
      {"./gradlew test",
       "> Task :test FAILED\n\nSumTest > adds() FAILED\n"
       "    org.opentest4j.AssertionFailedError at SumTest.java:12\n\n2 tests completed, 1 failed\n"
       "\nFAILURE: Build failed with an exception.\nBUILD FAILED in 2s",
       {"SumTest > adds()", "SumTest.java:12"},
       "> Task :test\n\nBUILD SUCCESSFUL in 2s\n3 actionable tasks: 3 executed"},
      {"mvn test",
       "[ERROR] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0\n[INFO] BUILD FAILURE",
       {"Failures: 1"},
       "[INFO] Tests run: 2, Failures: 0, Errors: 0, Skipped: 0\n[INFO] BUILD SUCCESS"},
      {"bundle exec rspec",
       ".F\n\nFailures:\n\n  1) Sum adds\n     Failure/Error: expect(sum).to eq(4)\n\n"
       "       expected: 4\n            got: 3\n     # ./spec/a_spec.rb:5:in `block'\n\n"
       "Finished in 0.01 seconds\n2 examples, 1 failure\n\nFailed examples:\n\n"
       "rspec ./spec/a_spec.rb:4 # Sum adds",
       {"a_spec.rb:4 # Sum adds", "expected: 4"},
       ".\n\nFinished in 0.01 seconds\n1 example, 0 failures"},
      {"node --test",
       "✖ adds (1.2ms)\nℹ tests 1\nℹ pass 0\nℹ fail 1\n\n✖ failing tests:\n\ntest at "
       "a.test.js:3:1\n"
       "✖ adds (1.2ms)\n  AssertionError [ERR_ASSERTION]: 3 == 4\n"
       "      at TestContext.<anonymous> (/project/a.test.js:4:10)\n"
       "      at Test.run (node:internal/test_runner/test:796:25)",
       {"✖ adds", "3 == 4", "a.test.js:4"},
       "ok 1 - adds\nnot ok 2 - later # TODO\n# tests 2\n# pass 1\n# fail 0"},
  };
  for (const ToolSample& sample : samples) {
    const std::string command = std::string(sample.command) + " 2>&1 | tail -40";
    Worked it;
    it.shell(command, sample.failing);
    CHECK_SAYS(it, "- [failed] " + command);
    for (const char* part : sample.quoted) CHECK_SAYS(it, part);
    it.shell(command, sample.passing);
    CHECK_SAYS(it, "- [passed] " + command);
    CHECK_LACKS(it, "[failed]");
  }
}

TEST_CASE("a tally is read to its end") {
  Worked it;
  it.shell("cargo test | grep 'test result'", "test result: FAILED. 7 passed; 1 failed; 0 ignored");
  CHECK_SAYS(it, "[failed]");
}

TEST_CASE("there is no verdict where the outcome cannot be told") {
  for (const auto& [command, output] : std::vector<std::pair<std::string, std::string>>{
           {"go test ./... | head -1", go_pass},
           {"go test ./... | grep price", ""},
           {"pytest > out.log; echo done", "done"},
           {"npx vitest run | tail", "      Tests  3 passed (3)\n     Errors  1 error"},
           {"go test -run Nothing ./...", "ok  \tshop/price\t0.01s [no tests to run]"}}) {
    Worked it;
    it.shell(command, output);
    CHECK_LACKS(it, "[passed]");
    CHECK_LACKS(it, "[failed]");
  }
}

TEST_CASE("a run without a verdict replaces a failure only after an edit") {
  Worked it;
  it.shell("go test ./...", go_failure, 1);
  it.shell("go test ./... | grep Round", "=== RUN   TestRound");
  CHECK_SAYS(it, "[failed]");
  it.edit("price.go");
  CHECK_SAYS(it, "(1 file edited since)");
  it.shell("go test ./... | grep Round", "=== RUN   TestRound");
  CHECK_SAYS(it, "its outcome is not known");
  CHECK_LACKS(it, "[failed]");
}

TEST_CASE("tests have passed if nothing is left when their passes are filtered out") {
  Worked it;
  it.shell("go test ./price", go_failure, 1);
  it.shell("go test ./... 2>&1 | grep -v '^ok'", "", 1);
  CHECK_SAYS(it, "[passed]");
  CHECK_LACKS(it, "[failed]");
}

TEST_CASE("a passing test may log the words of a slip") {
  Worked it;
  it.shell("go test -v ./... | tail", std::string("    a_test.go:3: user: not found\n") + go_pass);
  CHECK_SAYS(it, "[passed]");
}

TEST_CASE("one linter's pass is not another's") {
  Worked it;
  it.shell("npx tsc | tail; ruff check | tail", "a.ts(1,1): error TS1005: no\nAll checks passed!");
  CHECK_SAYS(it, "[failed] npx tsc");
}

TEST_CASE("the step whose status ended a chain has failed, and the rest has not run") {
  Worked it;
  it.shell("go build ./... && make test | tail", "a.go:3:1: syntax error", 1);
  CHECK_SAYS(it, "- [failed] go build ./... (exit 1)\n");
  CHECK_LACKS(it, "make test");
}

TEST_CASE("a failure closes when its tests pass by name, and not when others do") {
  Worked it;
  it.shell("make test", go_failure, 2);
  it.shell("go test ./price -run TestTax", go_pass);
  it.shell("go test ./price -run 'TestRoun$'", go_pass);
  it.shell("go test ./... -skip TestRound", go_pass);
  it.shell("go test -short ./...", go_pass);
  CHECK_SAYS(it, "[failed] make test");
  it.shell("go test ./price -run '^TestRound$'", go_pass);
  CHECK_LACKS(it, "[failed]");
}

TEST_CASE("a shorter pattern is a wider run, however long the command was") {
  Worked it;
  std::string names = "TestPriceFirst";
  for (int count = 0; count < 20; ++count) names += "|TestPriceOf" + std::to_string(count);
  it.shell("go test -run '" + names + "' ./price", "a_test.go:3:2: unused import", 1);
  CHECK_SAYS(it, "[failed]");
  it.shell("go test ./price -run TestPrice", go_pass);
  CHECK_LACKS(it, "[failed]");
}

TEST_CASE("a credential stays out of what a check looks at") {
  Worked it;
  it.shell("./check.sh --password hunter2hunter2", "no", 1);
  CHECK_SAYS(it, "[failed]");
  CHECK(serialize_json(encode(it.task)).find("hunter2") == std::string::npos);
}

TEST_CASE("a project's tests close a failure of Go's in a subfolder") {
  Worked it;
  it.shell("cd cmd && go test ./price", "a_test.go:3:2: unused import", 1);
  it.shell("make test", go_pass);
  CHECK_LACKS(it, "[failed]");
}

TEST_CASE("a check that went on as a job keeps its folder") {
  Worked it;
  it.call(ToolRole::shell, "npm run build", {.text = "error: no", .exit = 1}, "/project/web");
  it.call(ToolRole::shell, "npm run build", {.job = "7"}, "/project/web");
  it.add(event::JobChanged{.job = "7", .exit = 0, .output = "built"});
  CHECK_SAYS(it, "- [passed] npm run build (in web)");
  CHECK_LACKS(it, "[failed]");
}

TEST_CASE("an edit later in the same command line counts as one since the check") {
  Worked it;
  it.shell("sed -i s/4/3/ a.go; go test . | tail; cp a.go.orig a.go", go_failure);
  CHECK_SAYS(it, "- [failed] go test . | tail (1 file edited since)");
}

TEST_CASE("a merge is open until git is used to go on") {
  Worked it;
  it.shell("git push", "rejected", 1);
  it.shell("git merge side", "CONFLICT (content): in a.c", 1);
  it.shell("git diff --name-only", "a.c");
  CHECK_SAYS(it, "[failed] git merge");
  it.shell("git add a.c");
  CHECK_LACKS(it, "git merge");
  CHECK_SAYS(it, "[failed] git push");
}

TEST_CASE("a failed test and its complaint are told, and not its log or what else was printed") {
  Worked it;
  std::string log = "--- FAIL: TestRound (0.00s)\n";
  for (int step = 1; step < 9; ++step) log += "  a_test.go:" + std::to_string(step) + ": a step\n";
  it.shell("go test ./a", log + "  a_test.go:20: got 3, want 4\n  a_test.go:30: the end\nFAIL", 1);
  CHECK_SAYS(it, "a_test.go:20: got 3, want 4");
  it.shell("cat b.txt; go test ./b | tail", "a\nb\nc\nd\ne\n--- FAIL: TestTax (0.00s)\nFAIL");
  CHECK_SAYS(it, "--- FAIL: TestTax");
}

#undef CHECK_SAYS
#undef CHECK_LACKS

}  // namespace
}  // namespace reprise
