// What sets one host apart from another, as data. Nothing else in the daemon names a host.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "config/settings.hpp"
#include "daemon/skills/catalog.hpp"

namespace reprise {

/// A host brings back the start of each skill that it loaded, newest first. In characters.
struct Restores {
  std::int64_t each = 0;
  std::int64_t in_all = 0;
};

/// A host takes only so much from one hook, and Reprise is given only so many hooks.
struct Cap {
  std::int64_t characters = 0;
  std::int64_t tokens_in_all = 0;
};

struct HostProfile {
  /// The sources whose skills the host describes to the model by itself. Its first wins a name.
  std::span<const std::string_view> listed_sources;
  CatalogMode catalog = CatalogMode::full;
  bool suggest = false;
  std::string_view how_to_load = "To use one, load it by its name.";
  std::string_view how_to_search = "Search the skills by keyword to find them.";
  /// Comes with each skill, since most were written for Claude Code's tools.
  std::string_view tool_note;
  /// Comes with each restored skill.
  std::string_view restore_note;
  /// The model has no tool of Reprise's, so it is told each skill's file.
  bool loads_by_file = false;
  std::optional<Restores> restores;
  std::optional<Cap> cap;

  /// The skill that the host has under the name of `skill`, if it has one.
  [[nodiscard]] const Skill* own_copy(const Catalog& skills, const Skill& skill) const;
};

/// A generic profile for a host that has none.
const HostProfile& profile_of(std::string_view host);

/// Those that have a profile.
std::vector<std::string> known_hosts();

}  // namespace reprise
