// The command that `reprise connect` writes into a host's settings.
#pragma once

#include <string>
#include <string_view>

namespace reprise {

/// It exits with 0 even if the program is gone, which to some hosts would mean "block this prompt".
std::string hook_command(std::string_view program, std::string_view arguments);

/// Whether it is, letter for letter, one that some installation of Reprise writes.
bool is_hook_command(std::string_view command);

}  // namespace reprise
