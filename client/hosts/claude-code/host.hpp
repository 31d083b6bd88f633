#pragma once

#include "client/hosts/host.hpp"

namespace reprise::hosts::claude_code {

extern const HostProfile profile;
extern const Adapter adapter;
extern const RecordFormat format;
extern const Connector connector;

fs::path managed_folder();

/// The user's, those from the project's root down to `directory`, and the managed ones. A later
/// file wins.
std::vector<fs::path> settings_files(const fs::path& directory, const Environment& variables,
                                     const Files& files);

SkillPolicy policy(const fs::path& directory, const Environment& variables, const Files& files);

std::vector<PluginFolder> find_plugins(const PluginSearch& search);

}  // namespace reprise::hosts::claude_code
