#include "proto/globs.hpp"

#include <algorithm>

#include "base/os/environment.hpp"

namespace reprise {

bool matches_any(std::span<const std::string> globs, const std::string& name) {
  return std::ranges::any_of(globs,
                             [&](const std::string& glob) { return matches_glob(glob, name); });
}

bool matches_rules(std::span<const std::string> rules, const std::string& name) {
  bool matched = false;
  for (const std::string& rule : rules) {
    const bool negated = rule.starts_with('!');
    if (matches_glob(rule.substr(negated ? 1 : 0), name)) matched = !negated;
  }
  return matched;
}

}  // namespace reprise
