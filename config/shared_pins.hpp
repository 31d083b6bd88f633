// The pins that a repository has for all who work in it: Markdown files in .reprise/pins.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "proto/pin_methods.hpp"

namespace reprise {

struct SharedPin {
  std::int64_t id =
      0;         ///< Above any stored one, the same in all worktrees, and new for a new text.
  PinInfo info;  ///< A file that is broken has a `problem`, and no text.
};

std::filesystem::path shared_pins_folder(const std::filesystem::path& project);

/// By their names. It throws nothing.
std::vector<SharedPin> read_shared_pins(const std::filesystem::path& project);

/// The content of a file.
std::string as_shared_pin(const std::string& text, const std::optional<Trigger>& before);

/// What is wrong with it, if anything is.
std::optional<std::string> fault_in(const Trigger& trigger);

}  // namespace reprise
