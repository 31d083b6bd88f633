#include "daemon/skills/yaml_fields.hpp"

#include <yaml.h>

#include <cstdlib>
#include <map>
#include <new>

#include "base/text/lines.hpp"
#include "base/text/lists.hpp"

namespace reprise {
namespace {

using Field = FrontMatter::Field;
using Fields = FrontMatter::Fields;

struct YamlValue {
  Field field;
  bool is_text = false;  ///< A scalar, but not null or a number.
};

std::string string_of(const yaml_char_t* letters, std::size_t size) {
  return {letters, letters + size};
}

std::string anchor_name(const yaml_char_t* name) {
  // NOLINTNEXTLINE(*-reinterpret-cast): libyaml's strings are of unsigned char.
  return name != nullptr ? reinterpret_cast<const char*>(name) : "";
}

bool is_number(const std::string& text) {
  char* end = nullptr;
  static_cast<void>(std::strtod(text.c_str(), &end));
  return *end == '\0';
}

/// Reads libyaml's events. With yaml-cpp, reading the headers would be most of a scan's work.
class YamlReader {
 public:
  explicit YamlReader(const std::string& header) {
    if (yaml_parser_initialize(&parser_) == 0) throw std::bad_alloc();
    // NOLINTNEXTLINE(*-reinterpret-cast): as above.
    const auto* bytes = reinterpret_cast<const yaml_char_t*>(header.data());
    yaml_parser_set_input_string(&parser_, bytes, header.size());
  }
  YamlReader(const YamlReader&) = delete;
  YamlReader& operator=(const YamlReader&) = delete;
  YamlReader(YamlReader&&) = delete;
  YamlReader& operator=(YamlReader&&) = delete;
  ~YamlReader() {
    yaml_event_delete(&event_);
    yaml_parser_delete(&parser_);
  }

  Fields read_fields() {
    Fields fields;
    next();  // The start of the stream.
    if (next() != YAML_DOCUMENT_START_EVENT || next() != YAML_MAPPING_START_EVENT) return fields;
    while (next() != YAML_MAPPING_END_EVENT) {
      std::string key = ascii_lower(one_line(read_value(0).field.text));
      next();
      fields.emplace(std::move(key), read_value(0).field);
    }
    return fields;
  }

 private:
  static constexpr int deepest_nesting = 100;
  static constexpr std::size_t most_expanded = std::size_t{16} << 20U;

  yaml_event_type_t next() {
    yaml_event_delete(&event_);
    if (yaml_parser_parse(&parser_, &event_) == 0) {
      throw NotYaml(static_cast<int>(parser_.problem_mark.line),
                    parser_.problem != nullptr ? parser_.problem : "out of memory");
    }
    return event_.type;
  }

  [[noreturn]] void fail(const char* cause) const {
    throw NotYaml(static_cast<int>(event_.start_mark.line), cause);
  }

  /// The value that the current event begins.
  YamlValue read_value(int depth) {
    if (depth > deepest_nesting) fail("nested too deeply");
    if (event_.type == YAML_ALIAS_EVENT) return read_alias();
    if (event_.type == YAML_SCALAR_EVENT)
      return anchored(anchor_name(event_.data.scalar.anchor), read_scalar());

    const bool is_map = event_.type == YAML_MAPPING_START_EVENT;
    const std::string anchor =
        anchor_name(is_map ? event_.data.mapping_start.anchor : event_.data.sequence_start.anchor);
    bool is_text_map = is_map;
    for (bool is_key = true; next() != (is_map ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT);
         is_key = !is_key) {
      if (!read_value(depth + 1).is_text && !is_key) is_text_map = false;
    }
    return anchored(anchor,
                    {{.shape = is_text_map ? Field::Shape::text_map : Field::Shape::other}});
  }

  [[nodiscard]] YamlValue read_scalar() const {
    const std::string text = string_of(event_.data.scalar.value, event_.data.scalar.length);
    const bool is_plain = event_.data.scalar.plain_implicit != 0;
    if (is_plain && (text.empty() || is_one_of(text, "~ null Null NULL"))) return {};
    return {{.text = text}, !is_plain || !is_number(text)};
  }

  YamlValue read_alias() {
    const auto found = anchors_.find(anchor_name(event_.data.alias.anchor));
    if (found == anchors_.end()) fail("an alias has no anchor before it");
    expanded_ += found->second.field.text.size();
    if (expanded_ > most_expanded) fail("too many aliases");
    return found->second;
  }

  YamlValue anchored(const std::string& anchor, YamlValue value) {
    if (!anchor.empty()) anchors_[anchor] = value;
    return value;
  }

  yaml_parser_t parser_{};
  yaml_event_t event_{};
  std::map<std::string, YamlValue> anchors_;
  std::size_t expanded_ = 0;
};

}  // namespace

Fields yaml_fields(const std::string& header) {
  return YamlReader(header).read_fields();
}

}  // namespace reprise
