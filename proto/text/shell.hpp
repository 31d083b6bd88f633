// Enough of a shell's rules to read and write a command line. Nothing is expanded or run.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace reprise {

/// The simple commands of a script, each as its words, with quotes and escapes removed.
std::vector<std::vector<std::string>> split_commands(std::string_view script);

/// `word`, in quotes if a shell would not take it as it is.
std::string shell_word(std::string_view word);

}  // namespace reprise
