#pragma once

namespace reprise {

/// Some hosts keep their settings elsewhere on a Mac.
#ifdef __APPLE__
inline constexpr bool is_macos = true;
#else
inline constexpr bool is_macos = false;
#endif

}  // namespace reprise
