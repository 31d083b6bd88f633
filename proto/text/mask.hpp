#pragma once

#include <string>
#include <string_view>

namespace reprise {

/// The start of a command's first line, with `***` for what looks like a credential: the value of
/// a name such as `--password` or `API_KEY`, a URL's user, and a word shaped like a token. Doing it
/// twice is the same as once.
std::string mask_command(std::string_view command);

}  // namespace reprise
