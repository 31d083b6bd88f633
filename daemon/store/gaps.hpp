// The start of a session's record, up to where the user has had it or a text in it forgotten, or
// has run it with Reprise off. A gap is known by a hash, is always on the disk, and never expires.
#pragma once

#include <cstdint>
#include <optional>

#include <boost/describe/enum.hpp>

#include "daemon/store/database.hpp"
#include "proto/fact.hpp"

namespace reprise::store {

enum class GapStage : std::uint8_t {
  open,    ///< The run with Reprise off may have written rows after its last hook.
  closed,  ///< Its end is known as a time.
  passed,  ///< The record has been read past it, so rows that have no time are new as well.
  read,    ///< Only a text has gone from it, so it counts only if the record is read anew.
};
BOOST_DESCRIBE_ENUM(GapStage, open, closed, passed, read)

struct Gap {
  Timestamp until = 0;
  GapStage stage = GapStage::closed;

  bool operator==(const Gap&) const = default;
};

/// Stands for a session where its id must not remain.
std::int64_t identity_hash(const SessionRef& ref);

std::optional<Gap> find_gap(Database& db, const SessionRef& ref);

/// A gap never shrinks.
void extend_gap(Database& db, const SessionRef& ref, Gap gap);

}  // namespace reprise::store
