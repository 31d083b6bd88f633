#include "base/text/figures.hpp"

#include <fmt/core.h>

namespace reprise {

std::string grouped(std::int64_t number) {
  std::string text = std::to_string(number);
  for (std::size_t at = text.size(); at > 3;) text.insert(at -= 3, 1, ',');
  return text;
}

std::string counted(std::int64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string rounded(std::int64_t number) {
  if (number < 1000) return std::to_string(number);
  std::string_view units = "kMGTPE";
  double value = static_cast<double>(number) / 1000;
  while (value >= 999.5) {
    value /= 1000;
    units.remove_prefix(1);
  }
  return fmt::format("{:.{}f}{}", value, value < 99.95 ? 1 : 0, units.front());
}

}  // namespace reprise
