// Shortens long texts, and finds the parts of them that are worth keeping.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace reprise {

/// `text` if it weighs at most `weight`, and else its start and its end around `mark`: a request
/// may come after a paste, and a verdict after a report.
std::string without_middle(std::string_view text, std::int64_t weight, std::string_view mark);

/// Without a terminal's colour codes and other controls, but for tabs and line feeds.
std::string without_controls(std::string_view text);

/// Whether `text` has `word`, in either letter case, and not as a part of a longer one.
bool holds_word(std::string_view text, std::string_view word);

}  // namespace reprise
