// Finds the credentials in a text, by the rules of rules.hpp.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace reprise {

/// Some rules are only for a text that is known to be a command line.
enum class TextKind : std::uint8_t { prose, command };

/// Each points into `text`. They may overlap, and are ordered by their start, the longest first.
/// A rule is compiled when a text first has one of its signs. Any thread may call this.
std::vector<std::string_view> credentials_in(std::string_view text, TextKind kind);

}  // namespace reprise
