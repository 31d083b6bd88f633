#pragma once

#include "client/hosts/host.hpp"

namespace reprise::hosts::claude_code {

extern const HostProfile profile;
extern const Adapter adapter;
extern const Archive archive;
extern const Connector connector;

SkillPolicy policy(const fs::path& directory, const Environment& variables, const Files& files);

std::vector<PluginFolder> find_plugins(const PluginSearch& search);

}  // namespace reprise::hosts::claude_code
