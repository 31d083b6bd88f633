#pragma once

#include <string>
#include <string_view>

namespace reprise {

/// The start of a command's first line, with `***` for what looks like a credential. If it has a
/// sign of one that cannot be located, only the program's name. Doing it twice is the same as once.
std::string mask_command(std::string_view command);

/// All of a text, with `***` for each credential that can be located. A value that may as well
/// be a word of a sentence, of code or of an error stays.
std::string mask_text(std::string_view text);

/// The same for `size` bytes from `from` on, by the signs in all of `text`.
std::string mask_part(std::string_view text, std::size_t from, std::size_t size);

}  // namespace reprise
