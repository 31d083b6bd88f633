#include "daemon/skills/yaml_fields.hpp"

#include <algorithm>
#include <cctype>

#include <yaml-cpp/yaml.h>

#include "base/text/lines.hpp"
#include "base/text/utf8.hpp"

namespace reprise {
namespace {

using Field = FrontMatter::Field;
using Fields = FrontMatter::Fields;

bool is_text(const YAML::Node& node) {
  double number = 0;
  const bool unquoted = node.Tag() == "?";
  return node.IsScalar() && !(unquoted && YAML::convert<double>::decode(node, number));
}

Field to_field(const YAML::Node& node) {
  if (node.IsNull()) return {};
  if (node.IsScalar()) return {.text = repair_utf8(node.Scalar())};
  bool text_map = node.IsMap();
  for (const auto& pair : node) text_map = text_map && is_text(pair.second);
  return {.shape = text_map ? Field::Shape::text_map : Field::Shape::other};
}

/// Each `*alias` is read anew, and may stand for most of the header.
bool may_expand_too_far(std::string_view header) {
  constexpr std::ptrdiff_t most_expanded = std::ptrdiff_t{16} << 20U;
  return header.find('&') != std::string::npos &&
         std::ranges::count(header, '*') * std::ssize(header) > most_expanded;
}

/// Throws YAML::Exception.
Fields parse_yaml(const std::string& header) {
  if (may_expand_too_far(header)) throw YAML::Exception(YAML::Mark(), "too many aliases");
  // yaml-cpp takes the end of its input for a closing quote. The marker makes that an error.
  const YAML::Node document = YAML::Load(header + "\n...\n");
  Fields fields;
  if (!document.IsMap()) return fields;
  for (const auto& pair : document) {
    fields.emplace(ascii_lower(one_line(pair.first.Scalar())), to_field(pair.second));
  }
  return fields;
}

bool starts_with_word(std::string_view text) {
  return !text.empty() && std::isalnum(static_cast<unsigned char>(text.front())) != 0;
}

/// What YAML makes of a key or a value on one line, if there is nothing in it to interpret.
std::optional<std::string_view> literal(std::string_view text) {
  const bool is_quoted = text.size() >= 2 && (text.front() == '"' || text.front() == '\'') &&
                         text.find(text.front(), 1) == text.size() - 1 &&
                         text.find('\\') == std::string_view::npos;
  if (is_quoted) return text.substr(1, text.size() - 2);
  const bool is_plain = starts_with_word(text) && text.find(": ") == std::string_view::npos &&
                        text.find(" #") == std::string_view::npos &&
                        text.find('\t') == std::string_view::npos && !text.ends_with(':') &&
                        !text.ends_with(' ') && ascii_lower(text.substr(0, 5)) != "null";
  return is_plain ? std::optional(text) : std::nullopt;
}

/// Removes the `key: value` lines that `header` begins with, as far as they are literal.
Fields take_literal_fields(std::string_view& header) {
  constexpr std::size_t longest_key = 64;
  Fields fields;
  for (std::string_view rest = header; starts_with_word(rest); header = rest) {
    const std::string_view line = take_line(rest);
    const std::size_t colon = line.find(": ");
    // Unless the next line is a field, it may go on with this one.
    if (colon > longest_key || (!rest.empty() && !starts_with_word(rest))) break;
    const std::optional<std::string_view> key = literal(line.substr(0, colon));
    const std::optional<std::string_view> value = literal(line.substr(colon + 2));
    if (!key || !value) break;
    fields.emplace(ascii_lower(one_line(*key)), Field{.text = std::string(*value)});
  }
  return fields;
}

/// The same as `parse_yaml`. yaml-cpp takes most of a scan's time, so it gets only what needs it.
Fields parse_yaml_quickly(const std::string& header) {
  std::string_view rest = header;
  Fields fields = take_literal_fields(rest);
  if (rest.empty()) return fields;
  try {
    if (Fields others = fields.empty() ? Fields() : parse_yaml(std::string(rest));
        !others.empty()) {
      fields.merge(others);
      return fields;
    }
  } catch (const YAML::Exception&) {  // NOLINT(bugprone-empty-catch): one with its line follows.
  }
  return parse_yaml(header);
}

}  // namespace

Fields yaml_fields(const std::string& header) {
  try {
    return parse_yaml_quickly(header);
  } catch (const YAML::Exception& error) {
    throw NotYaml(error.mark.line, one_line(error.msg));
  }
}

}  // namespace reprise
