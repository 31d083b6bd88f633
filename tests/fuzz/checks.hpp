// The checks that several targets make.
#pragma once

#include <string_view>

#include "proto/json.hpp"

namespace reprise::fuzz {

/// Aborts, which is how libFuzzer learns of a finding. `evidence` is printed with `promise`.
[[noreturn]] void broken(std::string_view promise, std::string_view evidence = {});

inline void require(bool kept, std::string_view promise, std::string_view evidence = {}) {
  if (!kept) broken(promise, evidence);
}

/// Parses what Reprise wrote as a strict reader would, without the repairs of `parse_json`.
json::value require_json_line(std::string_view text);

}  // namespace reprise::fuzz
