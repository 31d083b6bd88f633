#include "daemon/replay/offers.hpp"

#include <algorithm>

#include <fmt/core.h>

namespace reprise {

std::shared_ptr<const Offer> Offers::of(const std::shared_ptr<const Catalog>& catalog,
                                        const OfferTerms& terms) {
  constexpr std::size_t most_kept = 32;
  kept_.remove_if([](const Kept& each) { return each.catalog.expired(); });
  const auto known = std::ranges::find_if(kept_, [&](const Kept& each) {
    return each.catalog.lock() == catalog && each.terms == terms;
  });
  if (known != kept_.end()) {
    kept_.splice(kept_.begin(), kept_, known);
  } else {
    // A call needs at most two, of which one is for an addition.
    kept_.push_front(jobs_.compute(fmt::format("offer {}", terms.listed.size()), [catalog, terms] {
      return Kept{catalog, terms, std::make_shared<const Offer>(make_offer(*catalog, terms))};
    }));
    if (kept_.size() > most_kept) kept_.pop_back();
  }
  return kept_.front().offer;
}

}  // namespace reprise
