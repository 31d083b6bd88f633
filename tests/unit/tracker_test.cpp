#include <doctest/doctest.h>

#include "tests/unit/tracking.hpp"

namespace reprise {
namespace {

using Names = std::vector<std::string>;

/// Runs `test` for each host that has a shell.
void in_every_host(const std::function<void(Tracking&)>& test) {
  int hosts = 0;
  for (const HostProfile* profile : all_profiles()) {
    if (std::ranges::count(profile->tools, ToolRole::shell, &Tool::role) == 0) continue;
    CAPTURE(std::string(profile->name));
    Tracking it(*profile);
    test(it);
    ++hosts;
  }
  CHECK(hosts >= 4);
}

TEST_CASE("field report 55: a file that a command reads is found after cd and ~") {
  in_every_host([](Tracking& it) {
    it.shell("cd .agents/skills/pdf && cat notes.md", "Rule.");
    it.shell("bash -lc 'cat ~/skills/a.md'", "Rule.");
    it.shell("cat README.md", "No skill.");
    REQUIRE(it.texts.size() == 2);
    CHECK(it.texts[0].files.value_or(Names()).at(0) == "/project/.agents/skills/pdf/notes.md");
    CHECK(it.texts[1].files.value_or(Names()).at(0) == "/home/me/skills/a.md");
  });
}

TEST_CASE("field report 78: a file that is printed as JSON has its lines, however nested or cut") {
  for (const char* printed : {
           R"([{"status":"fulfilled","value":{"output":"one\nsay \"two\"\n"}}])",
           R"(notes: {"result":["one\nsay \"two\"\n"]})",
           R"({"output":"zero\…9 tokens truncated…\none\nsay \"two\"\n)",
           R"({"text":"{\"output\":\"one\\nsay \\\"two\\\"\\n\"}"})",
       }) {
    CAPTURE(printed);
    Tracking it;
    it.shell("cat skills/a/SKILL.md", printed);
    const std::string text = it.texts.at(0).text.value_or("");
    CHECK(text.starts_with(printed));
    CHECK(text.find("\none\nsay \"two\"\n") != std::string::npos);
  }
}

TEST_CASE("the files that a script's calls name are looked for in the script's output") {
  Tracking it;
  it.add(event::ToolCall{"script", json::value("print(await batch())")}, "outer");
  it.call(ToolRole::shell, "cat skills/a/notes.md", {.text = "Not printed.", .unseen = true});
  it.add(event::ToolResult{.text = "Rule."}, "outer");
  REQUIRE(it.texts.size() == 1);
  CHECK(it.texts[0].text == "Rule.");
  CHECK(it.texts[0].files.value_or(Names()).at(0) == "/project/skills/a/notes.md");
}

TEST_CASE("a diff of a text file is no read, and does not hide a read beside it") {
  Tracking it;
  it.shell(
      "git diff; cat skills/a/SKILL.md",
      "--- a/b.md\n+++ b/b.md\n@@ -1,2 +1,2 @@\n Unchanged.\n-Old.\n+New.\n# Title\n- Rule.\n");
  CHECK(it.texts.at(0).text == "--- a/b.md\n+++ b/b.md\n# Title\n- Rule.\n");
}

TEST_CASE("an edit counts only if it succeeded, and what it echoes is no read") {
  in_every_host([](Tracking& it) {
    const auto edit = [&it](const std::string& file, event::CallEnd end) {
      const event::ToolResult result{.text = "---\ndescription: A skill.\n---", .end = end};
      return it.call(ToolRole::editor, json::value(file), result) ||
             it.call(ToolRole::patcher, json::value("*** Update File: " + file), result);
    };
    if (!edit("a.c", event::CallEnd::succeeded)) return;
    edit("b.c", event::CallEnd::failed);
    edit("c.c", event::CallEnd::not_run);
    CHECK(it.task.files == Names{"a.c"});
    CHECK(it.texts.empty());
  });
}

TEST_CASE("a command that was refused is not one that failed") {
  in_every_host([](Tracking& it) {
    it.call(ToolRole::shell, "make test", {.text = "Denied.", .end = event::CallEnd::not_run});
    CHECK(it.task.empty());
  });
}

TEST_CASE("a call that waits for its result is kept without its credential") {
  Tracking it;
  it.add(
      event::ToolCall{"Bash", json::object{{"command", "API_TOKEN=a8f3k2m9x1q7 cat skill/a.md"}}},
      "1");
  REQUIRE(it.state.calls.size() == 1);
  CHECK(serialize_json(encode(it.state)).find("a8f3k2m9x1q7") == std::string::npos);
}

TEST_CASE("rows are in the order of the record, and a late row comes before a later hook") {
  Tracking it;
  const auto position = [&it](Timestamp at, bool from_hook = false) {
    return it.tracker.position_of({event::TurnEnded(), {}, at, from_hook}, 9000);
  };
  CHECK(position(5000) == 5000);
  CHECK(position(1000) == 5001);
  CHECK(position(7000, true) == 7000);
  CHECK(position(6000) == 6000);
  CHECK(position(99'000) == 9000);
}

}  // namespace
}  // namespace reprise
