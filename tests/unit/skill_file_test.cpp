#include "daemon/skills/skill_file.hpp"

#include <ostream>

#include <doctest/doctest.h>

namespace reprise {
namespace {

SkillFile with_header(std::string_view header) {
  return parse_skill("---\n" + std::string(header) + "\n---\nBody\n", "folder");
}

void check_loads(std::string_view bytes) {
  CAPTURE(bytes);
  const SkillFile file = parse_skill(bytes, "folder");
  CHECK(file.header.name == "demo");
  CHECK(file.header.description == "Does it.");
  CHECK(file.body == "Body");
}

std::string description_of(std::string_view written) {
  return with_header("name: demo\ndescription:" + std::string(written)).header.description;
}

TEST_CASE("a clean file has no warnings") {
  const SkillFile file = parse_skill(
      "---\nname: demo\ndescription: Does it.\nmetadata:\n  v: '1'\n---\n\n  code\n---\nend\n",
      "x");
  CHECK(file.header.warnings.empty());
  CHECK(file.header.well_formed);
  CHECK(file.body == "  code\n---\nend");
}

TEST_CASE("field report 13: files as people save them") {
  check_loads("\xEF\xBB\xBF---\nname: demo\ndescription: Does it.\n---\nBody");
  check_loads("---\r\nname: demo\r\ndescription: Does it.\r\n---\r\nBody\r\n");
  check_loads("---\rname: demo\rdescription: Does it.\r---\rBody\r");
  check_loads("--- \nname: demo \ndescription: Does it. \n---\t\nBody \n");
  check_loads("\n\n---\nname: demo\ndescription: Does it.\n---\nBody");
  check_loads("<!-- Generated -->\n---\nname: demo\ndescription: Does it.\n...\nBody");
  check_loads("  ---\n  name: demo\n  description: Does it.\n  ---\nBody");
  check_loads("---\nName: demo\nDescription: Does it.\n---\nBody");
  check_loads("---\nname:demo\ndescription:Does it.\n---\nBody");
  check_loads("---\nname:\u00A0demo\ndescription：Does it.\n---\nBody");
  check_loads("---\nname: demo\ndescription: Does it.\n\nBody");
  check_loads("---\nname: demo\ndescription: \x1B[31mDoes it.\x1B[0m\n---\nBody");
  check_loads("---\nname: demo\ndescription: Does it.\nallowed-tools: Read, Grep\n---\nBody");
  check_loads("---\nname: demo\ndescription: Does it.\nargument-hint: [a] [b]\n---\nBody");
  check_loads("---\nname: demo\ndescription: >\n  Does\n  it.\nmetadata:\n\tv: 1\n---\nBody");

  std::string utf16 = "\xFF\xFE";
  for (const char letter : std::string_view("---\nname: demo\ndescription: Does it.\n---\nBody")) {
    utf16.append(1, letter).append(1, '\0');
  }
  check_loads(utf16);
  CHECK_FALSE(parse_skill(utf16, "x").header.well_formed);
}

TEST_CASE("field report 13: a description is what its author meant") {
  CHECK(description_of(" Use when: x") == "Use when: x");
  CHECK(description_of(" One\n  two") == "One two");
  CHECK(description_of(" One\ntwo words") == "One two words");
  CHECK(description_of(" One\ntwo, see\nhttps://example.com") ==
        "One two, see https://example.com");
  CHECK(description_of(" One: 1\n  Two: 2\nlicense: MIT") == "One: 1 Two: 2");
  CHECK(description_of("\n  Use when: x") == "Use when: x");
  CHECK(description_of(" |\n  One\n  ---\n  two") == "One --- two");
  CHECK(description_of(" >\nOne\ntwo") == "One two");
  CHECK(description_of(" \"Say \"hi\" first\"") == "Say \"hi\" first");
  CHECK(description_of(" \"Quoted\" and more") == "\"Quoted\" and more");
  CHECK(description_of(" 'It's here'") == "It's here");
  CHECK(description_of(" \"Never closed\nlicense: MIT") == "\"Never closed");
  CHECK(description_of(R"( "Smile \ud83d\ude00")") == "Smile 😀");
  CHECK(description_of(R"( "C:\Users\me")") == R"(C:\Users\me)");
  CHECK(description_of(" @Observable state") == "@Observable state");
  CHECK(description_of(" `code` first") == "`code` first");
  CHECK(description_of(" **Bold** first") == "**Bold** first");
  CHECK(description_of(" [Beta] Does it") == "[Beta] Does it");
  CHECK(description_of(" [What it does]") == "[What it does]");
  CHECK(description_of(" 42") == "42");
}

TEST_CASE("field report 13: what is irregular loads with a warning") {
  const auto warning_for = [](std::string_view header) {
    const std::vector<std::string> warnings = with_header(header).header.warnings;
    return warnings.size() == 1 ? warnings.front().substr(0, 14) : "not one warning";
  };
  CHECK(with_header("name: My_Skill\ndescription: d").header.name == "My_Skill");
  CHECK(warning_for("name: My_Skill\ndescription: d") == "irregular name");
  CHECK(with_header("description: d").header.name == "folder");
  CHECK(warning_for("description: d") == "no usable name");
  CHECK(warning_for("name: a\ndescription: d\nmetadata:\n  version: 1.0") == "metadata holds");
  CHECK(warning_for("name: a\ndescription: d\norigin: x") == "unknown fields");
  CHECK(warning_for("name: a\ndescription: Fix #1") == "YAML ends the ");
  CHECK(warning_for("name: a\ndescription: d: e") == "the front matt");
}

TEST_CASE("without a closing line, none of the body is lost") {
  const std::string header = "---\nname: demo\ndescription: Does it.\n";
  for (const std::string body : {"# Title\n\n1. Step.\n\n---\n\nMore", "Prose.\n\nMore"}) {
    CHECK(parse_skill(header + "\n" += body, "x").body == body);
  }
  CHECK(parse_skill(header + "Prose.\n\nMore", "x").body == "Prose.\n\nMore");
  check_loads(header + "--- # end\nBody");
  check_loads("---\nname: demo\n\n# A comment\ndescription: Does it.\n---\nBody");
}

TEST_CASE("one-shot skills are recognised, in a broken header too") {
  CHECK(with_header("description: d\ndisable-model-invocation: true").header.one_shot);
  CHECK(with_header("description: d: e\ndisable-model-invocation: 'True' # c").header.one_shot);
  CHECK(with_header("description: d\ndisable-model-invocation:true").header.one_shot);
  CHECK_FALSE(with_header("description: d\ndisable-model-invocation: false").header.one_shot);
}

TEST_CASE("a file with no usable description says so") {
  CHECK_THROWS_WITH_AS(parse_skill(" \n", "x"), "the file is empty", UnusableSkill);
  CHECK_THROWS_WITH(parse_skill("# Title\n---\ndescription: d\n---\n", "x"),
                    doctest::Contains("no front matter"));
  for (const char* header : {"", "name: a", "description:", "description: ''", "- a", "text"}) {
    CHECK_THROWS_WITH(with_header(header), "the front matter has no description");
  }
}

TEST_CASE("a header that would exhaust a parser still ends") {
  CHECK(with_header("description: d\nx: " + std::string(100'000, '[')).header.description == "d");
  CHECK(with_header("description: d\nmetadata: &m {a: *m}").header.description == "d");
}

TEST_CASE("aliases that would expand to a gigabyte are not followed") {
  std::string header = "description: d\nlong: &long " + std::string(100'000, 'x');
  for (int key = 0; key < 10'000; ++key) header += "\nk" + std::to_string(key) + ": *long";
  const SkillFile file = with_header(header);
  CHECK(file.header.description == "d");
  CHECK(file.header.warnings.at(0).find("too many aliases") != std::string::npos);
}

}  // namespace
}  // namespace reprise
