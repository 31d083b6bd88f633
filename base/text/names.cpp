#include "base/text/names.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text/lines.hpp"

namespace reprise {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::vector<std::string> near_names(std::string_view typed, std::span<const std::string> known) {
  constexpr std::size_t most = 3;
  constexpr std::size_t longest_compared = 128;
  const std::string wanted = ascii_lower(typed.substr(0, longest_compared));
  const std::size_t tolerance = std::max<std::size_t>(2, wanted.size() / 3);

  std::vector<std::pair<std::size_t, std::string>> near;
  for (const std::string& name : known) {
    const std::string candidate = ascii_lower(name.substr(0, longest_compared));
    const std::size_t distance = edit_distance(wanted, candidate);
    const bool contained = wanted.size() >= 3 && candidate.find(wanted) != std::string::npos;
    if (distance <= tolerance || contained) near.emplace_back(distance, name);
  }
  std::ranges::sort(near);

  std::vector<std::string> names;
  for (auto& [distance, name] : near) {
    if (names.size() < most) names.push_back(std::move(name));
  }
  return names;
}

std::string with_suggestions(const std::string& message, std::span<const std::string> names) {
  return names.empty() ? message
                       : fmt::format("{} (did you mean {}?)", message, comma_separated(names));
}

std::string comma_separated(std::span<const std::string> names) {
  return fmt::format("{}", fmt::join(names, ", "));
}

}  // namespace reprise
