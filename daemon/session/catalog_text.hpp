// The `<available-skills>` block, cut to fit.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "config/host_profile.hpp"

namespace reprise {

struct Listing {
  std::string_view name;
  std::string_view description;  ///< Empty where the host describes the skill.
  std::string file;              ///< On one line. Empty where the model loads a skill by its name.
  bool in_project = false;
};

struct CatalogText {
  std::string text;           ///< Empty if not even the tags fit.
  std::size_t shortened = 0;  ///< Descriptions that were cut or left out.
  std::size_t missing = 0;    ///< Names that were left out.
};

/// At most `max_tokens`. Descriptions shrink first, then names go; the project's last each time.
/// An `addition` follows an earlier catalog of the same epoch.
CatalogText write_catalog(const std::vector<Listing>& listings, const HostProfile& profile,
                          std::int64_t max_tokens, bool addition);

}  // namespace reprise
