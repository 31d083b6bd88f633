#include "tests/bench/workload.hpp"

#include <fstream>
#include <set>
#include <vector>

#include <fmt/core.h>

#include "proto/json.hpp"
#include "tests/bench/measure.hpp"

namespace reprise::bench {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t distinct_skills = 200;

struct SkillText {
  std::string name;
  std::string text;
};

fs::path data_file(const char* name) {
  return fs::path(REPRISE_SOURCE) / "../shared/skills" / name;
}

std::vector<json::value> rows_of(const char* name) {
  std::vector<json::value> rows;
  std::ifstream file(data_file(name));
  for (std::string line; std::getline(file, line);) rows.push_back(parse_json(line));
  return rows;
}

/// Words from a vocabulary of 3,000, so that texts share some.
std::string made_up_words(std::size_t seed, std::size_t count) {
  std::string words;
  for (std::size_t i = 0; i < count; ++i)
    words += fmt::format("topic{} ", (seed * 37 + i * i) % 3000);
  return words;
}

std::vector<SkillText> read_skills() {
  std::vector<SkillText> skills;
  std::set<std::string> names;
  for (const json::value& row : rows_of("real-skills.jsonl")) {
    const std::string name(text_of(member(row, "name")));
    const std::string text(text_of(member(row, "text")));
    const bool can_be_renamed = text.find("\nname: " + name + "\n") != std::string::npos;
    if (member(row, "class") != "unusable" && can_be_renamed && names.insert(name).second) {
      skills.push_back({name, text});
    }
  }
  for (std::size_t i = 0; !has_real_workload() && i < distinct_skills; ++i) {
    const std::string name = fmt::format("skill{}", i);
    skills.push_back({name, fmt::format("---\nname: {}\ndescription: {}\n---\n{}\n", name,
                                        made_up_words(i, 40), made_up_words(i, 800))});
  }
  require(skills.size() >= distinct_skills, "200 skills with distinct names");
  return skills;
}

std::vector<std::string> read_prompts() {
  std::vector<std::string> prompts;
  for (const json::value& row : rows_of("match-queries.jsonl")) {
    prompts.emplace_back(text_of(member(row, "query")));
  }
  for (std::size_t i = 0; !has_real_workload() && i < 300; ++i) {
    prompts.push_back(made_up_words(i, 15));
  }
  return prompts;
}

}  // namespace

bool has_real_workload() {
  return fs::exists(data_file("real-skills.jsonl")) && fs::exists(data_file("match-queries.jsonl"));
}

void write_skills(const fs::path& root, std::size_t count) {
  static const std::vector<SkillText> skills = read_skills();
  for (std::size_t i = 0; i < count; ++i) {
    auto [name, text] = skills[i % distinct_skills];
    if (i >= distinct_skills) {
      const std::string line = "\nname: " + name;
      text.insert(text.find(line + "\n") + line.size(), fmt::format("-{}", i / distinct_skills));
    }
    write_file(root / fmt::format("skill-{}", i) / "SKILL.md", text);
  }
}

const std::string& prompt(std::size_t number) {
  static const std::vector<std::string> prompts = read_prompts();
  return prompts[number % prompts.size()];
}

std::string transcript_turn(std::size_t number) {
  static const std::string output = made_up_words(1, 380);
  return fmt::format(
      R"({{"type":"user","uuid":"u{0}","message":{{"content":[{{"type":"tool_result","content":"{1}"}}]}}}})"
      "\n"
      R"({{"type":"assistant","uuid":"a{0}","timestamp":"2026-01-01T00:00:00.000Z","message":)"
      R"({{"id":"msg_{0}","usage":{{"input_tokens":1,"output_tokens":1}}}}}})"
      "\n",
      number, output);
}

void write_file(const fs::path& path, const std::string& text) {
  fs::create_directories(path.parent_path());
  require(static_cast<bool>(std::ofstream(path) << text), "to write " + path.string());
}

}  // namespace reprise::bench
