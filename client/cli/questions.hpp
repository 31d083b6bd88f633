// Asks the person who runs a command.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "client/cli/terminal.hpp"

namespace reprise {

/// Prints the page and the question, and returns the answer in lower case. Nothing at the end of
/// the input.
std::optional<std::string> ask(Page& page, std::string_view question);

inline bool is_yes(const std::optional<std::string>& answer) {
  return answer == "y" || answer == "yes";
}

}  // namespace reprise
