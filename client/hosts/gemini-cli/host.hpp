#pragma once

#include "client/hosts/host.hpp"

namespace reprise::hosts::gemini_cli {

extern const HostProfile profile;
extern const Adapter adapter;
extern const Connector connector;

SkillPolicy policy(const fs::path& directory, const Environment& variables, const Files& files);

/// Whether the settings run Reprise's BeforeModel hook at the same time as another. Only one of the
/// requests that they make then counts, and Reprise's would undo what the other has redacted.
bool races_with_other_hooks(const fs::path& directory, const Environment& variables,
                            const Files& files);

}  // namespace reprise::hosts::gemini_cli
