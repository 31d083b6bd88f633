#pragma once

#include <string_view>

namespace reprise {

/// The version of the wire contract. Additions do not change it.
inline constexpr int protocol_version = 1;

/// The version of this build, as `major.minor.patch`.
std::string_view version();

/// False if either is not `major.minor.patch`.
bool is_newer(std::string_view one, std::string_view other);

}  // namespace reprise
