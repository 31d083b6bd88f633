#include "base/text/digest.hpp"

#include <array>
#include <cstring>

#include <boost/endian/conversion.hpp>
#include <fmt/core.h>

#include "base/text/lines.hpp"

namespace reprise {

std::uint64_t digest(std::string_view text) {
  constexpr std::uint64_t seed = 0xC70F6907;
  constexpr std::uint64_t multiplier = 0xC6A4A7935BD1E995;
  const auto mixed = [](std::uint64_t value) { return value ^ (value >> 47U); };
  const auto take_word = [&](std::size_t size) {
    std::array<unsigned char, 8> bytes{};
    std::memcpy(bytes.data(), text.data(), size);
    text.remove_prefix(size);
    return boost::endian::load_little_u64(bytes.data());
  };

  std::uint64_t hash = seed ^ (text.size() * multiplier);
  while (text.size() >= 8)
    hash = (hash ^ (mixed(take_word(8) * multiplier) * multiplier)) * multiplier;
  if (!text.empty()) hash = (hash ^ take_word(text.size())) * multiplier;
  return mixed(mixed(hash) * multiplier);
}

std::string short_digest(std::string_view text) {
  return fmt::format("{:x}", digest(trim(text)));
}

}  // namespace reprise
