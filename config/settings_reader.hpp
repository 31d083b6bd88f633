#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

#include "config/settings.hpp"

namespace reprise {

/// `what()` is "file:line: cause".
class SettingsError : public std::runtime_error {
 public:
  SettingsError(const std::string& place, const std::string& cause)
      : std::runtime_error(place + ": " + cause), place_(place), cause_(cause) {}

  /// "file:line", or the file alone if it could not be read.
  [[nodiscard]] const std::string& place() const { return place_; }
  [[nodiscard]] const std::string& cause() const { return cause_; }

 private:
  std::string place_;
  std::string cause_;
};

/// Reads `text` as the settings at `file`, all or nothing. An unknown key is an error, because a
/// misspelt one would otherwise do nothing in silence.
Configuration parse_settings(std::string_view text, const std::filesystem::path& file);

/// The same from disk. A missing file gives the defaults.
Configuration read_settings(const std::filesystem::path& file);

/// For a client, which leaves it to the daemon to report a bad file: that counts as the defaults.
Configuration settings_or_defaults(const std::filesystem::path& file);

}  // namespace reprise
