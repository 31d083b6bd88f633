// Taking text apart and tidying it: lines, blanks, letter case and numbers.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace reprise {

/// Puts `text` on one line: runs of blanks, controls and line separators become one space.
std::string one_line(std::string_view text);

/// Turns each CRLF and each bare carriage return into a line feed.
std::string with_line_feeds(std::string text);

/// Whether `text` has nothing to read.
bool is_blank(std::string_view text);

/// Lowers A to Z, whatever the locale.
std::string ascii_lower(std::string_view text);

/// The value of `digits` if that is all that it holds, and it fits.
std::optional<std::int64_t> parse_count(std::string_view digits, int base = 10);

/// Removes the first line from `text`, and returns it without its line feed.
std::string_view take_line(std::string_view& text);

/// Removes ASCII white space from both ends.
std::string_view trim(std::string_view text);

}  // namespace reprise
