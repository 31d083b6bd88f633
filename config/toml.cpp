// Compiles toml++, of which Debian has no static library.
#include <sstream>

#include "config/toml_as_json.hpp"

#define TOML_IMPLEMENTATION

// It asserts what it goes on to check, such as that a key follows `[`. With NDEBUG, it lets clang
// assume that instead.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

namespace reprise {

std::string toml_as_json(std::string_view text) {
  std::ostringstream converted;
  converted << toml::json_formatter(toml::parse(text));
  return std::move(converted).str();
}

}  // namespace reprise
