// A session with its settings and skills, for tests of daemon/session. Nothing is on disk.
#pragma once

#include <map>
#include <ostream>
#include <string>

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "daemon/session/transitions.hpp"
#include "proto/codec.hpp"

namespace reprise {

inline bool has(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// A skill's name, or else the kind.
inline std::string label_of(const Injection& injection) {
  return injection.kind == Kind::skill ? injection.name.value_or("")
                                       : std::string(name_of(injection.kind));
}

struct World {
  SessionState state{.session = {.host = "test"}};
  Settings settings;
  Catalog catalog;
  std::map<std::string, SkillCopy> disk;

  /// Puts a skill on disk and in the catalog.
  SkillCopy& install(const std::string& name, std::size_t size = 40, const char* source = "user",
                     const std::string& description = "Does it.") {
    const std::string path = fmt::format("/{}/{}/SKILL.md", source, name);
    catalog.add({.source = source, .in_project = has(source, "project")},
                {.skills = {{{.name = name, .description = description}, path, path}}}, {});
    return disk[path] = {.name = name, .path = path, .body = std::string(size, 'x')};
  }

  [[nodiscard]] PlanInputs inputs() const {
    return {.catalog = catalog,
            .settings = settings,
            .profile = profile_of(state.session.host),
            .read_skill = [this](const Skill& skill) { return std::optional(disk.at(skill.path)); },
            .read_pins = [](const std::vector<Pin>& own) { return own; },
            .state_of_file =
                [this](const SkillCopy& skill) {
                  if (!disk.contains(skill.path)) return FileState::gone;
                  return disk.at(skill.path).body == skill.body ? FileState::same
                                                                : FileState::changed;
                },
            .offer =
                [this](const OfferTerms& terms) {
                  return std::make_shared<const Offer>(make_offer(catalog, terms));
                }};
  }

  void load(const SkillCopy& skill, HostCopy host_copy = HostCopy::none) {
    state = reprise::load(state, {skill, host_copy});
  }
};

}  // namespace reprise
