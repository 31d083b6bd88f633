// Makes offers on another thread, and keeps the latest.
#pragma once

#include <list>
#include <memory>

#include "daemon/background/jobs.hpp"
#include "daemon/session/offer.hpp"

namespace reprise {

class Offers {
 public:
  explicit Offers(BackgroundJobs& jobs) : jobs_(jobs) {}

  std::shared_ptr<const Offer> of(const std::shared_ptr<const Catalog>& catalog,
                                  const OfferTerms& terms);

 private:
  struct Kept {
    std::weak_ptr<const Catalog> catalog;
    OfferTerms terms;
    std::shared_ptr<const Offer> offer;
  };

  BackgroundJobs& jobs_;
  std::list<Kept> kept_;  ///< Most recently used first.
};

}  // namespace reprise
