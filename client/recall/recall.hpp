// Searches what sessions saw, including what their compactions dropped.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/lib/client.hpp"
#include "client/recall/entry.hpp"
#include "client/recall/past_sessions.hpp"

namespace reprise {

/// A part of one entry.
struct Excerpt {
  std::string session;  ///< As HOST:ID.
  std::int64_t turn = 0;
  std::optional<Timestamp> time;
  Speaker speaker = Speaker::user;
  std::string text;
  std::string place;                   ///< For reading around it, or on from it.
  std::optional<std::string> request;  ///< The start of the one that opened the session. Masked.
  bool in_subagent = false;
};
BOOST_DESCRIBE_STRUCT(Excerpt, (),
                      (session, turn, time, speaker, text, place, request, in_subagent))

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

/// What to search, and for whom.
struct RecallScope {
  std::vector<PastSession> sessions;
  /// The session whose model asks, as HOST:ID. All other sessions' credentials are masked.
  std::string asker;
  Timestamp since = 0;
  /// Is told from time to time how much has been searched, from 0 to 1.
  std::function<void(double)> on_progress = [](double) {};
};

/// Adds the sessions that a model may search in the repository of the first.
void add_project(Client& client, RecallScope& scope);

/// Both take at most about 1,500 tokens to print, and throw for a query or a place that is none.
Recollection recall(Client& client, const RecallScope& scope, std::string_view query);
Recollection read_around(Client& client, const RecallScope& scope, std::string_view place);

}  // namespace reprise
