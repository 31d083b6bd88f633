#pragma once

#include "client/hosts/host.hpp"

namespace reprise::hosts::gemini_cli {

extern const HostProfile profile;
extern const Adapter adapter;
extern const RecordFormat format;
extern const Connector connector;

fs::path system_settings(const Environment& variables);

SkillPolicy policy(const fs::path& directory, const Environment& variables, const Files& files);

/// When the last of the user's own BeforeModel hooks runs. Such a hook may redact a request.
enum class UserHooks : std::uint8_t { none, before_reprise, after_reprise };

UserHooks user_hooks_in(const fs::path& directory, const Environment& variables,
                        const Files& files);

}  // namespace reprise::hosts::gemini_cli
