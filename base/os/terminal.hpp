#pragma once

#include <cstddef>
#include <optional>

namespace reprise {

/// Either is 0 if the terminal does not say.
struct TerminalSize {
  std::size_t rows = 0;
  std::size_t columns = 0;
};

/// Nothing unless standard output is a terminal.
std::optional<TerminalSize> terminal_size();

/// Whether standard input and output are both a terminal, so that a person can be asked.
bool is_interactive();

/// Whether standard error is a terminal.
bool shows_progress();

/// How many columns a terminal gives a character, whatever the user's locale.
std::size_t columns_of(char32_t value);

}  // namespace reprise
