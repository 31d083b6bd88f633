#include "client/connect/json_hooks.hpp"
#include "client/hosts/acme/host.hpp"

namespace reprise::hosts::acme {
json::object hook_groups() {
  const json::object group{{"hooks", json::array(1, hook_handler(profile.name, 10))}};
  return {{"Prompt", group}, {"SkillLoaded", group}, {"Compacted", group}};
}

fs::path settings() {
  return locate(profile.folder) / "settings.json";
}

constexpr Connector connector{
    .profile = &profile,
    .connect = [] { return adding(settings(), json_hooks_rewriter(hook_groups)); },
    .disconnect = [] { return removing(settings(), json_hooks_rewriter(hook_groups)); },
    .obstacles = [] { return std::vector<Obstacle>(); },
    .program_in = program_in_hooks};
}  // namespace reprise::hosts::acme
