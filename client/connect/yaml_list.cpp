#include "client/connect/yaml_list.hpp"

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <vector>

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include "base/text/lines.hpp"

namespace reprise {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::string_view entry_start = "{by: reprise, ";
constexpr std::string_view entry_end = "\"}";
constexpr std::string_view added_key_mark = "  # added by reprise connect";

YAML::Node parse_yaml(const std::string& text) {
  if (text.find('\0') != npos) throw std::runtime_error(" it is not UTF-8");
  try {
    const YAML::Node document = YAML::Load(text);
    if (!document.IsNull() && !document.IsMap())
      throw std::runtime_error("1: expected keys and values");
    return document;
  } catch (const YAML::Exception& error) {
    throw std::runtime_error(fmt::format("{}: {}", error.mark.line + 1, error.msg));
  }
}

bool is_own_entry(const YAML::Node& item) {
  return item.IsMap() && item["by"] && item["by"].Scalar() == "reprise";
}

/// The values of `key`. yaml-cpp takes a key that is written twice, which a strict parser refuses.
std::vector<YAML::Node> values_at(const YAML::Node& document, std::string_view key) {
  std::vector<YAML::Node> values;
  for (const auto& pair : document) {
    if (pair.first.Scalar() == key) values.push_back(pair.second);
  }
  return values;
}

bool has_own_entry(const YAML::Node& list) {
  return list.IsSequence() && std::ranges::any_of(list, is_own_entry);
}

/// The document's values, without Reprise's entries and without lists that are empty then.
std::string users_part(const YAML::Node& document) {
  std::string values;
  for (const auto& pair : document) {
    if (!pair.second.IsSequence()) {
      if (!pair.second.IsNull())
        values += fmt::format("{}: {}\n", pair.first.Scalar(), YAML::Dump(pair.second));
      continue;
    }
    for (const YAML::Node& item : pair.second) {
      if (is_own_entry(item)) continue;
      values += fmt::format("{}: - {}\n", pair.first.Scalar(), YAML::Dump(item));
    }
  }
  return values;
}

/// The next line in `text` that is neither blank nor a comment.
std::string_view next_content(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    if (!trim(line).empty() && !trim(line).starts_with('#')) return line;
  }
  return {};
}

std::size_t offset_in(const std::string& text, std::string_view part) {
  return static_cast<std::size_t>(part.data() - text.data());
}

/// Where the value of the top-level `key` begins.
std::optional<std::size_t> find_value(const std::string& text, std::string_view key) {
  std::string_view rest = text;
  if (rest.starts_with("\uFEFF")) rest.remove_prefix(3);
  while (!rest.empty()) {
    const std::string_view line = take_line(rest);
    const std::size_t colon = line.find(':');
    if (colon == npos || line.starts_with(' ')) continue;
    const std::string_view name = trim(line.substr(0, colon));
    if (name == key || name == fmt::format("\"{}\"", key) || name == fmt::format("'{}'", key))
      return offset_in(text, line) + colon + 1;
  }
  return std::nullopt;
}

/// The file's line ending. A CR at the very end is a CRLF once another line follows it.
std::string_view newline_of(std::string_view text) {
  return text.find("\r\n") != npos || text.ends_with('\r') ? "\r\n" : "\n";
}

std::string inserted(std::string text, std::string_view key, std::string_view entry) {
  const std::string_view newline = newline_of(text);
  const std::optional<std::size_t> value = find_value(text, key);
  if (!value) {
    if (!text.empty() && !text.ends_with('\n')) text += text.ends_with('\r') ? "\n" : newline;
    return fmt::format("{0}{1}:{2}{3}  - {4}{3}", text, key, added_key_mark, newline, entry);
  }
  const std::string_view first = next_content(std::string_view(text).substr(*value));
  if (trim(first).starts_with('[')) {
    return text.insert(offset_in(text, trim(first)) + 1, fmt::format("{}, ", entry));
  }
  const std::string_view indent =
      trim(first).starts_with('-') ? first.substr(0, first.find('-')) : "  ";
  return text.insert(std::min(text.size(), text.find_first_of("\r\n", *value)),
                     fmt::format("{}{}- {}", newline, indent, entry));
}

std::string removed(std::string text) {
  for (std::size_t at = 0; (at = text.find(entry_start, at)) != npos;) {
    const std::size_t end = text.find(entry_end, at);
    if (end >= text.find('\n', at)) {
      at += entry_start.size();  // An entry is on one line.
      continue;
    }
    std::size_t past = end + entry_end.size();
    const std::size_t line = text.rfind('\n', at);
    if (text.compare(past, 2, ", ") == 0) {
      past += 2;
    } else if (line != npos && trim(std::string_view(text).substr(line, at - line)) == "-") {
      at = line > 0 && text[line - 1] == '\r' ? line - 1 : line;
    } else {
      at = past;  // In a comment.
    }
    text.erase(at, past - at);
  }
  for (std::size_t at = 0; (at = text.find(added_key_mark)) != npos;) {
    text.erase(at, added_key_mark.size());
    if (trim(next_content(std::string_view(text).substr(at))).starts_with('-')) continue;
    const std::size_t line = text.rfind('\n', at - 1) + 1;
    text.erase(line, std::min(text.size() - 1, text.find('\n', at)) + 1 - line);
  }
  return text;
}

/// `after`, if the user's part of it is that of `before`.
std::string checked(const std::string& before, std::string after, std::string_view remedy) {
  const std::string expected = users_part(parse_yaml(before));
  const std::string refusal = fmt::format(" its layout cannot be edited safely; {}", remedy);
  try {
    if (users_part(parse_yaml(after)) == expected) return after;
  } catch (const std::runtime_error&) {
    throw std::runtime_error(refusal);
  }
  throw std::runtime_error(refusal);
}

}  // namespace

std::string with_yaml_entry(const std::string& text, std::string_view key, std::string_view entry) {
  const std::string remedy = fmt::format("add to its {} by hand: {}", key, entry);
  std::string result = checked(text, inserted(text, key, entry), remedy);
  const std::vector<YAML::Node> lists = values_at(parse_yaml(result), key);
  if (lists.size() != 1 || !has_own_entry(lists.front()))
    throw std::runtime_error(fmt::format(" its layout is unusual; {}", remedy));
  return result;
}

std::string without_yaml_entries(const std::string& text) {
  constexpr std::string_view remedy = "remove the entries with `by: reprise` by hand";
  std::string result = checked(text, removed(text), remedy);
  for (const auto& pair : parse_yaml(result)) {
    if (has_own_entry(pair.second))
      throw std::runtime_error(fmt::format(" an entry has been laid out anew; {}", remedy));
  }
  return result;
}

std::string yaml_entry_field(const std::string& text, std::string_view key, const char* field) {
  for (const YAML::Node& list : values_at(parse_yaml(text), key)) {
    if (!list.IsSequence()) continue;
    for (const YAML::Node& item : list) {
      if (is_own_entry(item) && item[field]) return item[field].Scalar();
    }
  }
  return {};
}

}  // namespace reprise
