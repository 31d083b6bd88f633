#pragma once

#include <string>
#include <string_view>

namespace reprise {

/// Throws std::runtime_error if `text` is not TOML.
std::string toml_as_json(std::string_view text);

}  // namespace reprise
