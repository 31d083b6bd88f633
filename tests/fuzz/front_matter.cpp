// The input is a SKILL.md.
#include <optional>
#include <string>

#include <fmt/core.h>

#include "base/text/lines.hpp"
#include "base/text/utf8.hpp"
#include "config/text_file.hpp"
#include "daemon/skills/skill_file.hpp"
#include "tests/fuzz/checks.hpp"
#include "tests/fuzz/targets.hpp"

namespace reprise::fuzz {
namespace {

std::optional<SkillFile> skill_in(std::string_view bytes) {
  try {
    return parse_skill(bytes, "folder");
  } catch (const UnusableSkill&) {
    return std::nullopt;
  }
}

bool reads_as(std::string_view bytes, const SkillFile& expected) {
  const std::optional<SkillFile> skill = skill_in(bytes);
  return skill && skill->header.name == expected.header.name &&
         skill->header.description == expected.header.description &&
         skill->header.one_shot == expected.header.one_shot && skill->body == expected.body;
}

/// As Windows saves a file: UTF-16 with a byte-order mark, and CRLF.
std::string in_utf16(std::string_view text) {
  std::string bytes;
  const auto add = [&](char32_t unit) {
    bytes += {static_cast<char>(unit & 0xFFU), static_cast<char>(unit >> 8U)};
  };
  add(0xFEFF);
  for_each_code_point(text, [&](CodePoint point, std::string_view) {
    if (point.value == '\n') add('\r');
    if (point.value < 0x10000) return add(point.value);
    add(0xD800 + ((point.value - 0x10000) >> 10U));
    add(0xDC00 + (point.value & 0x3FFU));
  });
  return bytes;
}

/// JSON's strings are YAML's too.
std::string in_strict_yaml(const SkillFile& skill) {
  const SkillHeader& header = skill.header;
  return fmt::format("---\nname: {}\ndescription: {}\ndisable-model-invocation: {}\n---\n{}\n",
                     serialize_json(json::value(header.name)),
                     serialize_json(json::value(header.description)), header.one_shot, skill.body);
}

void require_one_line(std::string_view text) {
  require(!text.empty() && is_valid_utf8(text) && text.find_first_of("\r\n") == std::string::npos,
          "a name, a description and a warning are each one line of UTF-8", text);
}

}  // namespace

void front_matter(std::string_view bytes) {
  const std::string text = decode_text(bytes).text;
  require(is_valid_utf8(text) && text.find('\r') == std::string::npos,
          "a decoded file is UTF-8 with line feeds", text);
  const std::optional<SkillFile> skill = skill_in(bytes);
  if (!skill) return;

  require_one_line(skill->header.name);
  require_one_line(skill->header.description);
  for (const std::string& warning : skill->header.warnings) require_one_line(warning);
  require(is_valid_utf8(skill->body) && trim(text).ends_with(trim(skill->body)),
          "the body is the end of the file", skill->body);
  require(reads_as(in_utf16(text), *skill), "the encoding does not change the skill");
  const std::string strict = in_strict_yaml(*skill);
  require(reads_as(strict, *skill), "a skill that is written out strictly reads the same", strict);
}

}  // namespace reprise::fuzz
