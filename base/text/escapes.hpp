// The strings of JSON and JavaScript, wherever they stand in a text. Nothing is parsed, since a
// script may print JSON after a label, and a host may cut it in the middle.
#pragma once

#include <string>
#include <string_view>

namespace reprise {

/// Removes the text up to and with the next `quote` that is not escaped, and returns it without.
std::string_view take_to_quote(std::string_view& text, char quote);

/// Undoes the escapes of a string, even if it was cut in the middle of one.
std::string unescaped(std::string_view text);

/// Gives each string in `line` that has several lines those lines, and leaves all else.
std::string with_strings_unfolded(std::string_view line);

}  // namespace reprise
