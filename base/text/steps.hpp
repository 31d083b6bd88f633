// A command line as the programs that it runs, each with its folder. Nothing is run or expanded.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text/shell.hpp"

namespace reprise {

/// What relative paths and `~` stand for.
struct Folders {
  std::filesystem::path working;
  std::filesystem::path home;
};

std::filesystem::path resolved(const Folders& folders, std::string_view path);

using CommandWords = std::vector<std::string>;

/// One pipeline.
struct Step {
  std::string text;    ///< As it was typed.
  CommandWords words;  ///< Of its first program, without variables, wrappers and redirections.
  std::vector<CommandWords> filters;  ///< The programs that its output is piped through.
  std::vector<std::string> writes;    ///< Where its output is redirected.
  Folders folders;
  bool is_certain = true;      ///< It runs whenever all before it have succeeded.
  bool has_own_status = true;  ///< The pipeline's status is that of its first program.
  bool stops_rest = false;     ///< The next step runs only if this one succeeds.
  bool decides_exit = false;   ///< If its first program fails, the whole command line does.

  /// The name of its program, without a folder.
  [[nodiscard]] std::string program() const;
};

/// Also those within `bash -c` and its like. A `cd` is no step, and changes the later ones' folder.
std::vector<Step> steps_of(std::string_view script, Folders folders);

/// Each program that `script` may start, with its arguments: in any branch, pipe, substitution or
/// inner shell, and both with and without the wrappers around it.
std::vector<CommandWords> programs_started_by(std::string_view script);

std::string with_spaces(std::span<const std::string> words);

}  // namespace reprise
