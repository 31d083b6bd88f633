#include "tests/fuzz/checks.hpp"

#include <cstdio>
#include <cstdlib>

#include <boost/json/parse.hpp>
#include <fmt/core.h>

namespace reprise::fuzz {

void broken(std::string_view promise, std::string_view evidence) {
  fmt::print(stderr, "broken promise: {}\n{}\n", promise, evidence);
  std::abort();
}

json::value require_json_line(std::string_view text) {
  json::parse_options options;
  options.max_depth = 2 * max_nesting;  // What was read at the limit may be written in an envelope.
  boost::system::error_code error;
  json::value value = json::parse(text, error, {}, options);
  require(!error, "what Reprise writes is JSON, in UTF-8", text);
  require(text.find('\n') == std::string_view::npos, "a message is one line", text);
  return value;
}

}  // namespace reprise::fuzz
