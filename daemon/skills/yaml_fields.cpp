#include "daemon/skills/yaml_fields.hpp"

#include <algorithm>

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

}  // namespace

Fields yaml_fields(const std::string& header) {
  try {
    return parse_yaml(header);
  } catch (const YAML::Exception& error) {
    throw NotYaml(error.mark.line, one_line(error.msg));
  }
}

}  // namespace reprise
