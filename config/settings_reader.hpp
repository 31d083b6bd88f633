#pragma once

#include <filesystem>
#include <string_view>

#include "config/settings.hpp"

namespace reprise {

/// Reads `text` as the settings at `file`. A bad or unknown key is a problem, and costs only that
/// key. Where it is in doubt whether the user wants text to be stored, it is not.
Configuration parse_settings(std::string_view text, const std::filesystem::path& file);

/// The same from disk. A missing file gives the defaults.
Configuration read_settings(const std::filesystem::path& file);

/// What is left of `known` once its file cannot be read, because of `problem`.
Configuration unreadable_settings(Problem problem, Configuration known = {});

}  // namespace reprise
