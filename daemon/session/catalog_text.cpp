#include "daemon/session/catalog_text.hpp"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "base/text/lines.hpp"
#include "base/text/tokens.hpp"
#include "daemon/session/markup.hpp"

namespace reprise {
namespace {

constexpr std::int64_t shortest_useful_weight = 24;

/// How much of the list to write.
struct Cut {
  std::int64_t project_weight = 0;  ///< The most that a project skill's description may weigh.
  std::int64_t other_weight = 0;
  std::int64_t names = 0;
};

std::string shortened(std::string_view description, std::int64_t weight) {
  if (weight < shortest_useful_weight) return {};
  return std::string(trim(prefix_within(description, weight - 3))) + "...";
}

CatalogText write(const std::vector<Listing>& listings, const HostProfile& profile, bool addition,
                  const Cut& cut) {
  const std::int64_t in_project = std::ranges::count_if(listings, &Listing::in_project);
  std::int64_t project_names = std::min(cut.names, in_project);
  std::int64_t other_names = cut.names - project_names;

  CatalogText catalog;
  std::string content = fmt::format(
      "{} {}", addition ? "More skills are now available." : "Skills hold instructions for tasks.",
      profile.wording.how_to_load);
  for (const Listing& listing : listings) {
    if ((listing.in_project ? project_names : other_names)-- <= 0) {
      ++catalog.missing;
      continue;
    }
    const std::int64_t weight = listing.in_project ? cut.project_weight : cut.other_weight;
    std::string description(prefix_within(listing.description, weight));
    if (description.size() < listing.description.size()) {
      description = shortened(description, weight);
      ++catalog.shortened;
    }
    content.append("\n- ").append(listing.name);
    if (!description.empty()) content.append(": ").append(description);
    if (!listing.file.empty()) content.append(" (file: ").append(listing.file).append(")");
  }
  if (catalog.missing > 0) {
    content += fmt::format("\n{} more skills did not fit in this list. {}", catalog.missing,
                           profile.wording.how_to_search);
  }
  catalog.text = element(tag::catalog, content);
  return catalog;
}

}  // namespace

CatalogText write_catalog(const std::vector<Listing>& listings, const HostProfile& profile,
                          std::int64_t max_tokens, bool addition) {
  std::int64_t heaviest = 0;
  for (const Listing& listing : listings) {
    heaviest = std::max(heaviest, weight_of(listing.description));
  }
  Cut cut{.project_weight = heaviest, .other_weight = heaviest, .names = std::ssize(listings)};
  const auto fits = [&] {
    return estimate_tokens(write(listings, profile, addition, cut).text) <= max_tokens;
  };

  // Turn each dial down in turn, to the highest value that fits or else to zero.
  for (std::int64_t* dial : {&cut.other_weight, &cut.project_weight, &cut.names}) {
    if (fits()) break;
    const auto values = std::views::iota(std::int64_t{0}, *dial);
    const auto first_too_high = std::ranges::partition_point(values, [&](std::int64_t value) {
      *dial = value;
      return fits();
    });
    *dial = first_too_high == values.begin() ? 0 : *std::ranges::prev(first_too_high);
  }
  if (!fits()) return {.missing = listings.size()};
  return write(listings, profile, addition, cut);
}

}  // namespace reprise
