// The YAML header of a SKILL.md. Real headers are often not YAML, so what a YAML parser refuses is
// read line by line, the way its author would read it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace reprise {

struct FrontMatter {
  struct Field {
    enum class Shape : std::uint8_t { text, text_map, other };
    Shape shape = Shape::text;
    std::string text;  ///< For a list or a map, as it was written.
  };

  using Fields = std::map<std::string, Field, std::less<>>;  ///< By key, in lower case.

  Fields fields;
  std::string_view body;              ///< What follows the header.
  std::vector<std::string> warnings;  ///< Why a strict reader might refuse it.
};

/// Nothing if `text` does not begin with a header. `text` has line feeds, and outlives the result.
std::optional<FrontMatter> read_front_matter(std::string_view text);

}  // namespace reprise
