// Which skills a session's catalog lists, and its text. With thousands of skills this is slow, so
// it depends on nothing but its arguments: it can be made on another thread, and kept.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "config/settings.hpp"
#include "daemon/session/catalog_text.hpp"
#include "daemon/skills/catalog.hpp"

namespace reprise {

struct OfferTerms {
  const HostProfile* profile = nullptr;
  CatalogMode mode = CatalogMode::full;
  std::int64_t most_tokens = 0;
  bool trusted = true;
  std::vector<std::string> denied_skills;
  std::optional<std::vector<std::string>> listed_by_host;
  std::string listed;  ///< As `Context::listed`.

  bool operator==(const OfferTerms&) const = default;
  [[nodiscard]] bool allow(const Skill& skill) const;
};

struct Offer {
  std::size_t skills = 0;  ///< That had not been listed.
  CatalogText catalog;     ///< Of those.
  std::string listed;      ///< With those.
};

Offer make_offer(const Catalog& catalog, const OfferTerms& terms);

}  // namespace reprise
