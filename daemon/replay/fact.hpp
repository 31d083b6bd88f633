#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "daemon/session/session.hpp"

namespace reprise {

/// A fact being recorded. The ledger stores `session` afterwards, unless something has thrown.
struct Fact {
  Session session;
  Timestamp time = 0;
  std::optional<std::string> key;
  std::optional<std::string> call;
  bool deliver = true;
  std::optional<std::int64_t> part;
  bool next_part = false;
  bool announces = false;       ///< Its answer may have the line for the user.
  bool keeps_summaries = true;  ///< False if the user's words, which they quote, are not stored.
  bool repeat = false;
  std::optional<std::string> ticket;  ///< As in SessionRef.
  std::string_view notifies_as;       ///< The method that subscribers are told of.
  std::int64_t searches = 0;          ///< For skills. The count tells their background jobs apart.

  [[nodiscard]] Receipt receipt() const { return {.epoch = session.epoch, .repeat = repeat}; }
};

}  // namespace reprise
