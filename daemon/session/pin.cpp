#include "daemon/session/pin.hpp"

#include <algorithm>
#include <filesystem>

#include "proto/user_words.hpp"

namespace reprise {

std::size_t count_own(const std::vector<Pin>& pins) {
  return static_cast<std::size_t>(std::ranges::count_if(
      pins, [](const Pin& pin) { return pin.info.author != Author::repository; }));
}

std::string made_up_name(const Pin& pin, const std::vector<Pin>& others) {
  const std::string stem = pin.info.file ? std::filesystem::path(*pin.info.file).filename().string()
                                         : name_for_pin(pin.info.text.value_or(""));
  return free_name(stem, [&](const std::string& name) {
    return std::ranges::any_of(others, [&](const Pin& other) {
      const bool same = other.info.author == pin.info.author && other.info.file == pin.info.file &&
                        (pin.info.file || other.info.text == pin.info.text);
      return other.info.name == name && !same;
    });
  });
}

}  // namespace reprise
