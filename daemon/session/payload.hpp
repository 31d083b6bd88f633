// The words that a model reads, but for the catalog's.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "config/host_profile.hpp"
#include "daemon/session/work.hpp"
#include "daemon/skills/catalog.hpp"
#include "daemon/skills/skill_copy.hpp"
#include "proto/pin_methods.hpp"
#include "proto/session_facts.hpp"
#include "proto/session_queries.hpp"

namespace reprise {

Injection make_injection(Kind kind, std::string text, std::optional<std::string> name = {});

/// Whether `injection` has the text of `skill`. One from 0.1.0 has only a name to tell by.
bool is_of(const Injection& injection, const SkillCopy& skill);

/// Whether `injection` is of the kind that an opening tag shows, and has its name if it has one.
bool is_payload(const Injection& injection, const ContextItem& opened);

/// The answer to a load.
Injection loaded_skill(const SkillCopy& skill, const HostProfile& profile);

/// The same skill, introduced as instructions from before. It starts at byte `from` of the body,
/// where the host's own copy ends.
Injection restored_skill(const SkillCopy& skill, const HostProfile& profile, std::size_t from);

Injection bootstrap(const SkillCopy& skill, const HostProfile& profile);

/// `usage` is that of the context which `summary` replaces.
Injection handoff(std::string_view summary, const Usage& usage);

/// Says whose work this is, with its summary cut to `most_tokens`.
Injection continuation(const Origin& origin, std::int64_t most_tokens);

Injection nearly_full();

/// The user's rule, or the model's note, with a text.
Injection pinned(const PinInfo& pin);

Injection suggestion(std::span<const Skill* const> skills, const HostProfile& profile);

/// The name, with the file if the model needs that to load it.
std::string loadable_name(const SkillCopy& skill, const HostProfile& profile);

/// The names of the skills and pins that the model must be told about.
struct Notes {
  std::vector<std::string> over_budget;
  std::vector<std::string> unused;
  std::vector<std::string> one_shot;
  std::vector<std::string> uncaptured;
  std::vector<std::string> changed;
  std::vector<std::string> gone;
  std::vector<std::string> unusable_pins;
  std::string recall_tool;  ///< Set if the model is to be reminded of it.
};

/// Nothing when there is nothing to tell.
std::optional<Injection> notice(const Notes& notes, const HostProfile& profile);

}  // namespace reprise
