#include "daemon/skills/skill_file.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <fmt/core.h>

#include "base/os/file.hpp"
#include "base/text/digest.hpp"
#include "base/text/lines.hpp"
#include "base/text/names.hpp"
#include "config/text_file.hpp"
#include "daemon/skills/front_matter.hpp"

namespace reprise {
namespace {

using Shape = FrontMatter::Field::Shape;

constexpr std::size_t longest_regular_name = 64;

/// The specification's fields, then those that hosts commonly add.
constexpr auto usual_fields = std::to_array<std::string_view>(
    {"name", "description", "license", "compatibility", "metadata", "allowed-tools", "agent",
     "argument-hint", "arguments", "context", "disable-model-invocation", "effort", "hooks",
     "model", "paths", "shell", "user-invocable", "when_to_use"});

std::string field_text(const FrontMatter& front, std::string_view key) {
  const auto field = front.fields.find(key);
  return field != front.fields.end() ? one_line(field->second.text) : std::string();
}

bool is_true(std::string_view text) {
  const std::string word = ascii_lower(text);
  return word == "true" || word == "yes" || word == "on";
}

bool is_one_shot(const FrontMatter& front) {
  return is_true(field_text(front, "disable-model-invocation")) ||
         is_true(field_text(front, "disable_model_invocation"));
}

/// The first word of the value of `key` in a YAML map, in block or flow style.
std::string_view word_under(std::string_view yaml, std::string_view key) {
  while (!yaml.empty()) {
    std::string_view line = take_line(yaml);
    const std::size_t at = line.substr(0, line.find('#')).find(key);
    const std::size_t start = at != std::string_view::npos ? at + key.size() : line.size();
    line.remove_prefix(std::min(line.size(), line.find_first_not_of(": \t\"'", start)));
    if (!line.empty()) return line.substr(0, line.find_first_of(" \t\"',}"));
  }
  return {};
}

bool is_regular_name(std::string_view name) {
  return name.size() <= longest_regular_name && !name.starts_with('-') && !name.ends_with('-') &&
         name.find("--") == std::string_view::npos &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string_view::npos;
}

void warn_of_odd_fields(const FrontMatter& front, std::vector<std::string>& warnings) {
  std::vector<std::string> unknown;
  for (const auto& [key, field] : front.fields) {
    if (std::ranges::find(usual_fields, key) == usual_fields.end()) unknown.push_back(key);
    if (key == "metadata" && field.shape != Shape::text_map && !field.text.empty()) {
      warnings.emplace_back("metadata holds something other than text values");
    }
  }
  if (!unknown.empty())
    warnings.push_back("unknown fields are ignored: " + comma_separated(unknown));
}

/// Without blank lines around it. The first line keeps its indentation.
std::string_view trim_lines(std::string_view text) {
  const std::string_view core = trim(text);
  if (core.empty()) return {};
  const auto core_start = static_cast<std::size_t>(core.data() - text.data());
  const std::size_t line_start = text.rfind('\n', core_start) + 1;
  return text.substr(line_start, core_start - line_start + core.size());
}

}  // namespace

SkillFile parse_skill(std::string_view bytes, std::string_view folder_name) {
  const DecodedText decoded = decode_text(bytes);
  if (trim(decoded.text).empty()) throw UnusableSkill("the file is empty");
  const std::optional<FrontMatter> front = read_front_matter(decoded.text);
  if (!front && decoded.text.find('\0') != std::string::npos)
    throw UnusableSkill("it has zero bytes and no byte-order mark; save the file as UTF-8");
  if (!front) {
    throw UnusableSkill(
        "no front matter: begin the file with a name and a description between two --- lines");
  }

  SkillHeader header{.name = field_text(*front, "name"),
                     .description = field_text(*front, "description"),
                     .one_shot = is_one_shot(*front),
                     .warnings = front->warnings,
                     .group = std::string(word_under(field_text(*front, "metadata"), "namespace"))};
  if (header.description.empty()) throw UnusableSkill("the front matter has no description");

  std::vector<std::string>& warnings = header.warnings;
  if (front->fields.at("description").shape != Shape::text) {
    warnings.emplace_back("the description is a YAML list or map; read as text");
  }
  if (header.name.empty() || header.name.size() > 4 * longest_regular_name) {
    header.name = one_line(folder_name);
    warnings.emplace_back("no usable name; the folder's is used");
  }
  // A host that expects UTF-8 finds no field in UTF-16, and so drops the file too.
  header.well_formed = warnings.empty() && bytes.find("description:") != std::string_view::npos;

  if (!is_regular_name(header.name)) {
    warnings.push_back(
        fmt::format("irregular name: use up to {} lower-case letters, digits and single hyphens",
                    longest_regular_name));
  }
  if (decoded.ill_formed)
    warnings.emplace_back(
        "some bytes are not UTF-8, and are read as U+FFFD; save the file as UTF-8");
  warn_of_odd_fields(*front, warnings);
  return {.header = std::move(header),
          .body = std::string(trim_lines(front->body)),
          .crlf = bytes.find("\r\n") != std::string_view::npos};
}

Instructions parse_instructions(std::string_view bytes) {
  Instructions read{.text = decode_text(bytes).text};
  std::optional<FrontMatter> front = read_front_matter(read.text);
  // A text may also begin with a horizontal rule.
  const auto is_there = [&](std::string_view key) { return front->fields.contains(key); };
  if (front && std::ranges::none_of(usual_fields, is_there) && !is_one_shot(*front)) front.reset();
  read.body = trim_lines(front ? front->body : read.text);
  if (!front) return read;
  read.name = field_text(*front, "name");
  if (read.name.size() > 4 * longest_regular_name) read.name.clear();
  read.one_shot = is_one_shot(*front);
  return read;
}

std::optional<Instructions> read_instructions(const fs::path& path) {
  try {
    return parse_instructions(read_file(path, max_text_file_size));
  } catch (const FileError&) {
    return std::nullopt;
  }
}

std::string source_digest(std::string_view body) {
  return std::to_string(digest(body));
}

bool forbids_implicit_use(std::string_view yaml) {
  return ascii_lower(word_under(yaml, "allow_implicit_invocation")) == "false";
}

SkillFile read_skill(const fs::path& path) {
  try {
    return parse_skill(read_file(path, max_text_file_size), path.parent_path().filename().string());
  } catch (const FileError& error) {
    throw UnusableSkill(error.cause());
  }
}

}  // namespace reprise
