// Lists of globs, as settings and hosts' permissions have them.
#pragma once

#include <span>
#include <string>

namespace reprise {

/// Whether any of the shell-style `globs` matches `name`, in either letter case.
bool matches_any(std::span<const std::string> globs, const std::string& name);

/// The same for rules where the last match wins and a leading `!` takes a name back out.
bool matches_rules(std::span<const std::string> rules, const std::string& name);

}  // namespace reprise
