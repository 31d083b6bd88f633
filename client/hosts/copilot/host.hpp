#pragma once

#include "client/hosts/host.hpp"

namespace reprise::hosts::copilot {

extern const HostProfile profile;
extern const Adapter adapter;
extern const RecordFormat format;
extern const Connector connector;

/// The event at which a hook can add to a prompt without undoing `userPromptSubmitted` hooks.
inline constexpr std::string_view prompt_event = "userPromptTransformed";

SkillPolicy policy(const Environment& variables, const Files& files);

/// A file in which someone else has a hook for `prompt_event`. Copilot takes only one such hook's
/// answer, and theirs may be what keeps a secret from the model.
std::optional<fs::path> other_prompt_hook(const fs::path& directory, const Environment& variables,
                                          const Files& files);

}  // namespace reprise::hosts::copilot
