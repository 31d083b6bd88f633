#pragma once

#include "client/hosts/host.hpp"

namespace reprise::hosts::codex {

extern const HostProfile profile;
extern const Adapter adapter;
extern const RecordFormat format;
extern const Connector connector;

EntryPlace mcp_place();

SkillPolicy policy(const fs::path& directory, const Environment& variables, const Files& files);

}  // namespace reprise::hosts::codex
