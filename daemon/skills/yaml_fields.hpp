// A skill's header as YAML reads it.
#pragma once

#include <stdexcept>
#include <string>

#include "daemon/skills/front_matter.hpp"

namespace reprise {

struct NotYaml : std::runtime_error {
  NotYaml(int at_line, const std::string& cause) : std::runtime_error(cause), line(at_line) {}

  int line;  ///< From 0.
};

/// A list or a map has its shape, but no text. Throws NotYaml.
FrontMatter::Fields yaml_fields(const std::string& header);

}  // namespace reprise
