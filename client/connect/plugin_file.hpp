// For a host that loads each JavaScript file in a folder, so that connecting is one file.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "client/connect/edit.hpp"

namespace reprise {

/// Writes `source` below a line that holds the daemon's path. Throws if `file` is someone else's.
Edit writing_plugin(const std::filesystem::path& file, std::string_view host,
                    std::string_view source);

/// Throws if `file` is someone else's.
Edit removing_plugin(const std::filesystem::path& file, std::string_view host);

/// The daemon's path in a plugin that `writing_plugin` has made.
std::string daemon_in_plugin(const std::string& text);

}  // namespace reprise
