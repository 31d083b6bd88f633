#include "daemon/skills/front_matter.hpp"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "base/text/lines.hpp"
#include "base/text/utf8.hpp"
#include "daemon/skills/yaml_fields.hpp"
#include "proto/error.hpp"
#include "proto/json.hpp"

namespace reprise {
namespace {

using Field = FrontMatter::Field;
using Fields = FrontMatter::Fields;

constexpr std::size_t npos = std::string_view::npos;
constexpr std::string_view no_break_space = "\u00A0";

/// Also removes the no-break spaces that text copied from a web page has.
std::string_view trim_blanks(std::string_view text) {
  for (text = trim(text); text.starts_with(no_break_space); text = trim(text)) {
    text.remove_prefix(no_break_space.size());
  }
  for (; text.ends_with(no_break_space); text = trim(text)) {
    text.remove_suffix(no_break_space.size());
  }
  return text;
}

bool is_delimiter(std::string_view line) {
  line = trim_blanks(line.substr(0, line.find(" #")));
  return line.size() >= 3 && line.find_first_not_of('-') == npos;
}

/// Skips blank lines, HTML comments and the code fence of a file that was pasted from a chat.
std::string_view skip_preamble(std::string_view text) {
  for (;;) {
    text = text.substr(std::min(text.size(), text.find_first_not_of(" \t\n")));
    if (text.starts_with("<!--") && text.find("-->") != npos) {
      text.remove_prefix(text.find("-->") + 3);
    } else if (text.starts_with("```")) {
      take_line(text);
    } else {
      return text;
    }
  }
}

struct Sections {
  std::string_view header;
  std::string_view body;
};

template <class Predicate>
std::optional<Sections> split_at_line(std::string_view text, const Predicate& ends_header) {
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t start = text.size() - rest.size();
    if (ends_header(take_line(rest))) return Sections{text.substr(0, start), rest};
  }
  return std::nullopt;
}

/// Without colour codes and other controls, which YAML does not allow.
std::string printable(std::string_view header) {
  std::string text;
  for (std::size_t at = 0; at < header.size(); ++at) {
    const auto byte = static_cast<unsigned char>(header[at]);
    if (header.substr(at, 2) == "\x1B[") {
      const std::size_t end = header.find_first_not_of("0123456789;", at + 2);
      if (end != npos && header[end] == 'm') at = end;
    } else if (byte >= 0x80 || byte == '\n' || byte == '\t' || !is_control(byte)) {
      text += header[at];
    }
  }
  return text;
}

/// A `key:` line, and the lines up to the next one.
struct Entry {
  std::string key;
  std::string value;
};

std::optional<Entry> start_entry(std::string_view line) {
  const std::size_t key_size = std::min(
      line.size(),
      line.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"));
  if (key_size == 0) return std::nullopt;
  const std::string_view rest = trim_blanks(line.substr(key_size));
  for (const std::string_view colon : {":", "："}) {
    if (!rest.starts_with(colon) || rest.starts_with("://")) continue;
    return Entry{ascii_lower(line.substr(0, key_size)),
                 std::string(trim_blanks(rest.substr(colon.size())))};
  }
  return std::nullopt;
}

/// The first entry for each key.
using Entries = std::map<std::string, std::string, std::less<>>;

Entries split_entries(std::string_view header) {
  std::vector<Entry> entries;
  std::optional<std::size_t> margin;
  while (!header.empty()) {
    const std::string_view line = take_line(header);
    const std::size_t indent = line.find_first_not_of(" \t");
    if (indent == npos || (line[indent] == '#' && indent <= margin.value_or(indent))) continue;
    if (!margin) margin = indent;
    std::optional<Entry> entry =
        indent <= *margin ? start_entry(line.substr(indent)) : std::nullopt;
    if (entry) {
      entries.push_back(std::move(*entry));
    } else if (!entries.empty()) {
      entries.back().value.append("\n  ").append(line.substr(indent));
    }
  }
  Entries by_key;
  for (Entry& entry : entries) by_key.try_emplace(std::move(entry.key), std::move(entry.value));
  return by_key;
}

/// Neither a field nor a part of one, in YAML.
bool is_prose(std::string_view line) {
  return !trim(line).empty() && line.find_first_of(" \t#-") != 0 && !start_entry(line);
}

/// Where a Markdown heading begins that has prose under it. In YAML that would be a comment.
std::optional<std::size_t> first_section(std::string_view header) {
  const std::size_t blank = header.find("\n\n#");
  if (blank == npos) return std::nullopt;
  for (std::string_view rest = header.substr(blank + 2); !rest.empty();) {
    const std::string_view line = take_line(rest);
    if (start_entry(line)) break;
    if (is_prose(line)) return blank + 1;
  }
  return std::nullopt;
}

/// A `---` that is indented may be part of a block of text, and one after a section is the body's.
Sections split_header(std::string_view text, std::vector<std::string>& warnings) {
  const auto closes = [](std::string_view line) {
    return (line.starts_with('-') && is_delimiter(line)) ||
           (line.starts_with('.') && trim(line) == "...");
  };
  std::optional<Sections> sections = split_at_line(text, closes);
  if (sections && !first_section(sections->header)) return *sections;
  warnings.emplace_back("the front matter has no closing --- at the start of a line");
  if (!sections) sections = split_at_line(text, is_delimiter);
  if (sections && !first_section(sections->header)) return *sections;

  const auto begins_body = [](std::string_view line) {
    return trim(line).empty() || line.starts_with('#') || is_prose(line);
  };
  const std::string_view header = split_at_line(text, begins_body).value_or(Sections{text}).header;
  return {header, text.substr(header.size())};
}

/// The text of a value that is not YAML: without a block's marker, or quotes around the whole.
std::string plain_text(std::string_view value) {
  value = trim(value);
  std::string_view rest = value;
  const std::string_view first_line = trim(take_line(rest));
  if (first_line.find_first_not_of("|>+-0123456789") == npos && !trim(rest).empty()) {
    return std::string(trim(rest));
  }
  const bool quoted = value.size() >= 2 && (value.front() == '"' || value.front() == '\'') &&
                      value.back() == value.front();
  if (!quoted) return std::string(value);
  try {
    // JSON's escapes are a part of YAML's, but libyaml does not take its surrogate pairs.
    return std::string(parse_json(value).as_string());
  } catch (const RpcError&) {
    return std::string(value.substr(1, value.size() - 2));
  }
}

std::string_view written_value(const Entries& entries, std::string_view key) {
  const auto entry = entries.find(key);
  return entry != entries.end() ? entry->second : std::string_view();
}

/// Throws NotYaml.
Fields read_yaml(const std::string& header, const Entries& entries) {
  Fields fields = yaml_fields(header);
  for (auto& [key, field] : fields) {
    if (field.shape != Field::Shape::text) field.text = plain_text(written_value(entries, key));
  }
  return fields;
}

Field read_one_field(const std::string& key, const std::string& value) {
  try {
    Fields fields = read_yaml(fmt::format("{}: {}", key, value), {{key, value}});
    if (fields.size() == 1) return std::move(fields.begin()->second);
  } catch (const NotYaml&) {  // NOLINT(bugprone-empty-catch): the header's warning has it.
  }
  return {.text = plain_text(value)};
}

/// What is valid YAML, though it cannot be what the author meant.
std::optional<std::string> likely_mistake(const Fields& fields, const Entries& entries) {
  for (const char* key : {"name", "description", "disable-model-invocation"}) {
    if (!fields.contains(key) && !written_value(entries, key).empty()) {
      return fmt::format("{} needs a colon and a space", key);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<FrontMatter> read_front_matter(std::string_view text) {
  FrontMatter result;
  std::string_view rest = skip_preamble(text);
  const std::string_view preamble = text.substr(0, text.size() - rest.size());
  if (!is_delimiter(take_line(rest))) return std::nullopt;
  if (!preamble.empty()) result.warnings.emplace_back("the front matter is not at the very start");

  const Sections sections = split_header(rest, result.warnings);
  result.body = sections.body;
  const std::string header = printable(sections.header);
  const Entries entries = split_entries(header);

  std::optional<std::string> not_yaml;
  try {
    result.fields = read_yaml(header, entries);
  } catch (const NotYaml& error) {
    const auto first_line = 2 + std::ranges::count(preamble, '\n');
    not_yaml = fmt::format("line {}: {}", first_line + error.line, error.what());
  }
  if (!not_yaml) not_yaml = likely_mistake(result.fields, entries);
  if (const std::string_view written = written_value(entries, "description");
      written.find_first_of("\"'|>") != 0 && written.find(" #") != npos && !not_yaml) {
    result.warnings.emplace_back(
        "YAML ends the description at \" #\"; put it in quotes to keep the rest");
  }
  if (not_yaml) {
    result.warnings.push_back(
        fmt::format("the front matter is not valid YAML ({}); read line by line", *not_yaml));
    result.fields.clear();
    for (const auto& [key, value] : entries) result.fields.emplace(key, read_one_field(key, value));
  }
  return result;
}

}  // namespace reprise
