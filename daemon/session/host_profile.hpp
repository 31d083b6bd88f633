// What sets one host apart from another, as data. Nothing else in the daemon names a host.
#pragma once

#include <span>
#include <string_view>

#include "config/settings.hpp"
#include "daemon/skills/catalog.hpp"

namespace reprise {

struct HostProfile {
  /// The sources whose skills the host describes to the model by itself.
  std::span<const std::string_view> listed_sources;
  CatalogMode catalog = CatalogMode::full;
  std::string_view how_to_load = "To use one, load it by its name.";
  std::string_view how_to_search = "Search the skills by keyword to find them.";
  /// Comes with each skill, since most were written for Claude Code's tools.
  std::string_view tool_note;

  [[nodiscard]] bool lists(const Skill& skill) const;
};

/// A generic profile for a host that has none.
const HostProfile& profile_of(std::string_view host);

/// Those that have a profile.
std::vector<std::string> known_hosts();

}  // namespace reprise
