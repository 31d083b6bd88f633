// Matching names as people write them.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace reprise {

/// Up to three of `known` that `typed` may have meant, the closest first.
std::vector<std::string> near_names(std::string_view typed, std::span<const std::string> known);

/// `message`, and "(did you mean ...?)" if there are `names`.
std::string with_suggestions(const std::string& message, std::span<const std::string> names);

/// "a, b, c"
std::string comma_separated(std::span<const std::string> names);

}  // namespace reprise
