#pragma once

#include <chrono>
#include <span>
#include <string>
#include <string_view>

namespace reprise {

/// All of standard input; nothing from a terminal. Throws if it stalls or passes 256 MiB, since a
/// hook must neither hang nor act on half of its input.
std::string read_input(std::chrono::milliseconds longest_stall = std::chrono::seconds(2));

/// Waits for more of standard input, for as long as it takes. Empty at its end.
std::string_view read_some_input(std::span<char> buffer);

/// False if not all of it could be written.
bool write_output(std::string_view text);

}  // namespace reprise
