// Adds entries to the top-level lists of a YAML file by editing its text, which keeps the comments
// and the layout that a parser would drop. A parser checks each result.
#pragma once

#include <string>
#include <string_view>

namespace reprise {

/// `entry` is a flow mapping on one line whose first key is `by: reprise` and whose last value is
/// in double quotes. It goes first in the list at `key`. Throws if the file is not YAML, or if that
/// would change anything else; the message begins with the line's number, where there is one.
std::string with_yaml_entry(const std::string& text, std::string_view key, std::string_view entry);

/// Removes every such entry, and any key that was added for them and is now empty. Throws
/// likewise, and if an entry would remain.
std::string without_yaml_entries(const std::string& text);

/// A field of the first such entry in the list at `key`. Empty if there is none.
std::string yaml_entry_field(const std::string& text, std::string_view key, const char* field);

}  // namespace reprise
