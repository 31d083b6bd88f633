#include "daemon/skills/yaml_fields.hpp"

#include <algorithm>

#include <yaml-cpp/yaml.h>

#include "proto/utf8.hpp"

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

bool is_ascii_letter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

/// What YAML makes of a value on one line, if there is nothing in it to interpret.
std::optional<std::string_view> literal_value(std::string_view value) {
  constexpr std::size_t longer_than_any_keyword = 16;
  if (value.size() < longer_than_any_keyword) return std::nullopt;
  if (value.starts_with('"') && value.find_first_of("\"\\", 1) == value.size() - 1 &&
      value.ends_with('"')) {
    return value.substr(1, value.size() - 2);
  }
  const bool is_plain = is_ascii_letter(value.front()) && value.find(": ") == std::string::npos &&
                        value.find(" #") == std::string::npos &&
                        value.find('\t') == std::string::npos && !value.ends_with(':') &&
                        !value.ends_with(' ');
  return is_plain ? std::optional(value) : std::nullopt;
}

/// The same as `parse_yaml`, in half the time. yaml-cpp's time goes by the character and is most of
/// a scan's, so it gets a stand-in for a literal description, and confirms that it is the whole
/// one.
Fields parse_yaml_quickly(const std::string& header) {
  constexpr std::string_view key = "\ndescription: ";
  constexpr std::string_view stand_in = "StandIn";
  const std::size_t at = header.find(key);
  if (at == std::string::npos || !is_ascii_letter(header.front()) ||
      header.find(stand_in) != std::string::npos) {
    return parse_yaml(header);
  }
  std::string_view rest = std::string_view(header).substr(at + key.size());
  const std::string_view written = take_line(rest);
  if (const std::optional<std::string_view> description = literal_value(written)) {
    try {
      Fields fields =
          parse_yaml(std::string(header).replace(at + key.size(), written.size(), stand_in));
      if (const auto field = fields.find("description");
          field != fields.end() && field->second.text == stand_in) {
        field->second.text = *description;
        return fields;
      }
    } catch (const YAML::Exception&) {  // NOLINT(bugprone-empty-catch): the real one follows.
    }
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
