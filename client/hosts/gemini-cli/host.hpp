#pragma once

#include "client/hosts/host.hpp"

namespace reprise::hosts::gemini_cli {

extern const HostProfile profile;
extern const Adapter adapter;
extern const Connector connector;

SkillPolicy policy(const fs::path& directory, const Environment& variables, const Files& files);

}  // namespace reprise::hosts::gemini_cli
