#include "daemon/session/offer.hpp"

#include <algorithm>
#include <set>

#include "base/text/lines.hpp"

namespace reprise {
namespace {

/// What the adapter saw, where it can see, and otherwise what the profile expects.
bool host_lists(const Catalog& catalog, const OfferTerms& terms, const Skill& skill) {
  if (terms.listed_by_host) return std::ranges::count(*terms.listed_by_host, skill.name()) > 0;
  const Skill* own = catalog.namesake_from(terms.profile->listed_sources, skill);
  return own != nullptr && own->header.well_formed && own->path.ends_with("/SKILL.md") &&
         (terms.profile->lists_group_folders || !own->in_group_folder);
}

}  // namespace

bool OfferTerms::allow(const Skill& skill) const {
  return (trusted || !skill.in_project) && !is_denied(denied_skills, skill.name(), skill.real_path);
}

Offer make_offer(const Catalog& catalog, const OfferTerms& terms) {
  if (terms.mode == CatalogMode::off) return {.listed = terms.listed};
  std::set<std::string_view> listed;
  for (std::string_view names = terms.listed; !names.empty();) listed.insert(take_line(names));

  std::vector<Listing> listings;
  for (const Skill* skill : catalog.available()) {
    if (!skill->model_may_choose() || listed.contains(skill->name()) || !terms.allow(*skill))
      continue;
    const bool left_to_host = terms.mode != CatalogMode::full && host_lists(catalog, terms, *skill);
    if (left_to_host && terms.mode == CatalogMode::unlisted) continue;
    listed.insert(skill->name());
    listings.push_back(
        {.name = skill->name(),
         .description = left_to_host ? std::string_view() : skill->header.description,
         .file = terms.profile->loads_by_file ? one_line(skill->path) : std::string(),
         .in_project = skill->in_project});
  }

  Offer offer{.skills = listings.size()};
  if (!listings.empty())
    offer.catalog =
        write_catalog(listings, *terms.profile, terms.most_tokens, !terms.listed.empty());
  for (const std::string_view name : listed) offer.listed.append(name).append("\n");
  return offer;
}

}  // namespace reprise
