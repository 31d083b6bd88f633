// Searches what sessions saw, including what their compactions dropped.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "client/lib/client.hpp"
#include "client/recall/entry.hpp"

namespace reprise {

/// A part of one entry.
struct Excerpt {
  std::string session;  ///< As HOST:ID.
  std::int64_t turn = 0;
  std::optional<Timestamp> time;
  Speaker speaker = Speaker::user;
  std::string text;
  std::string place;  ///< For reading around it, or on from it.
};
BOOST_DESCRIBE_STRUCT(Excerpt, (), (session, turn, time, speaker, text, place))

struct Recollection {
  std::vector<Excerpt> excerpts;  ///< The best first, or in their order around a place.
  std::int64_t matches = 0;
  bool has_all_words = true;  ///< False if no entry has more than some of them.
  /// Sessions whose host has no record. Only the messages that Reprise has kept were searched.
  std::vector<std::string> without_record;
  std::optional<std::string> next;  ///< The place at which a long entry goes on.
  bool has_masks = false;
};
BOOST_DESCRIBE_STRUCT(Recollection, (),
                      (excerpts, matches, has_all_words, without_record, next, has_masks))

/// The record that the session's cursor names. Empty if it names none.
fs::path transcript_of(const SessionInfo& session);

/// "HOST:ID"
std::string full_name(const SessionInfo& session);

/// `session`, and those whose work it has taken over.
std::vector<SessionInfo> with_origins(Client& client, SessionInfo session);

/// What to search, and for whom.
struct RecallScope {
  std::vector<SessionInfo> sessions;
  /// The session whose model asks, as HOST:ID. All other sessions' credentials are masked.
  std::string asker;
};

/// Both take at most about 1,500 tokens to print, and throw for a query or a place that is none.
Recollection recall(Client& client, const RecallScope& scope, std::string_view query);
Recollection read_around(Client& client, const RecallScope& scope, std::string_view place);

}  // namespace reprise
