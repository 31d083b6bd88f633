// What the usual programs do with their arguments.
#pragma once

#include <string>
#include <string_view>

#include "base/text/steps.hpp"

namespace reprise {

/// As the "commit" of `git commit`.
std::string subcommand_of(const Step& step);

/// Whether it has one of `options`, which spaces part.
bool has_option(const Step& step, std::string_view options);

bool edits_in_place(const Step& step);

/// Both as they were typed. What a script does is not seen.
CommandWords files_changed_by(const Step& step);
CommandWords files_printed_by(const Step& step);

}  // namespace reprise
