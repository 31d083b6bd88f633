#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace reprise {

/// A hash for keys that are stored, so it is the same in every build, which `std::hash` is not.
/// It is MurmurHash64A with the seed that makes it agree with the keys of release 0.1.0.
std::uint64_t digest(std::string_view text);

/// The digest of `text` without the white space around it, in hexadecimal.
std::string short_digest(std::string_view text);

}  // namespace reprise
