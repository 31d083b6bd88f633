// Finds the text files that a tool call names. Its result decides whether it has shown a skill, so
// this errs towards too many.
#pragma once

#include <string>
#include <vector>

#include "base/text/steps.hpp"
#include "proto/json.hpp"

namespace reprise {

/// Whether `word` may be the path of a text file, or a pattern of such.
bool names_text_files(std::string_view word);

/// Absolute paths or shell patterns, from any string in `arguments`: a path, or commands.
std::vector<std::string> text_files_named(const json::value& arguments, Folders folders);

}  // namespace reprise
