#include "daemon/session/pin.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>

#include <fmt/core.h>

#include "base/text/lines.hpp"
#include "base/text/tokens.hpp"

namespace reprise {
namespace {

/// "Never push to main." gives "never-push-to".
std::string first_words(std::string_view text) {
  std::string name;
  for (const char letter : ascii_lower(prefix_within(text, 40))) {
    if (std::isalnum(static_cast<unsigned char>(letter)) != 0) {
      name += letter;
    } else if (!name.empty() && !name.ends_with('-')) {
      if (std::ranges::count(name, '-') == 2) break;
      name += '-';
    }
  }
  if (name.ends_with('-')) name.pop_back();
  return name.empty() ? "pin" : name;
}

}  // namespace

std::string made_up_name(const Pin& pin, const std::vector<Pin>& others) {
  const std::string stem = pin.info.file ? std::filesystem::path(*pin.info.file).filename().string()
                                         : first_words(pin.info.text.value_or(""));
  for (int number = 1;; ++number) {
    std::string name = number == 1 ? stem : fmt::format("{}-{}", stem, number);
    const auto clashes = [&](const Pin& other) {
      const bool same = other.info.author == pin.info.author && other.info.file == pin.info.file &&
                        (pin.info.file || other.info.text == pin.info.text);
      return other.info.name == name && !same;
    };
    if (std::ranges::none_of(others, clashes)) return name;
  }
}

}  // namespace reprise
