#pragma once

#include <filesystem>
#include <stdexcept>
#include <string_view>

#include "config/settings.hpp"

namespace reprise {

/// `what()` is "file:line: cause".
class SettingsError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Reads `text` as the settings at `file`, all or nothing. An unknown key is an error, because a
/// misspelt one would otherwise do nothing in silence.
Configuration parse_settings(std::string_view text, const std::filesystem::path& file);

/// The same from disk. A missing file gives the defaults.
Configuration read_settings(const std::filesystem::path& file);

}  // namespace reprise
