#include "client/recall/recall.hpp"

#include <algorithm>
#include <tuple>

#include "base/text/digest.hpp"
#include "base/text/tokens.hpp"
#include "client/recall/query.hpp"
#include "client/recall/reader.hpp"

namespace reprise {
namespace {

constexpr std::size_t most_hits = 5;
constexpr std::int64_t heaviest_hit = 1000;

struct Hit {
  PlacedEntry placed;
  QueryMatch match;
  std::uint64_t sameness = 0;  ///< A digest of the text around the match.

  /// Among equal fits the user's words come first, and then the latest.
  [[nodiscard]] auto rank() const {
    return std::tuple(match.fit, placed.entry.speaker == Speaker::user, placed.entry.at,
                      placed.row);
  }
};

/// Keeps the best few entries that have at least so many of the query's words.
class Finder final : public EntryReader {
 public:
  Finder(const Query& query, std::size_t least_words) : query_(query), least_words_(least_words) {}

  std::vector<Hit> best;
  std::int64_t matches = 0;

 private:
  void begin_session() override { before_session_ = {best, matches}; }
  void repeat_session() override { std::tie(best, matches) = before_session_; }

  bool wants(std::string_view bytes, std::int64_t /*row*/) override {
    return query_.may_match(bytes, least_words_);
  }

  void take(PlacedEntry placed) override {
    QueryMatch match = query_.match(placed.entry.text);
    if (match.fit.words < least_words_) return;
    const std::size_t from =
        match.places.front() - std::min(match.places.front(), Query::reach / 2);
    const std::uint64_t sameness =
        digest(std::string_view(placed.entry.text).substr(from, Query::reach));
    Hit hit{std::move(placed), std::move(match), sameness};
    const auto twin = std::ranges::find(best, sameness, &Hit::sameness);
    if (twin != best.end()) {
      if (hit.rank() < twin->rank()) return;
      best.erase(twin);
    } else {
      ++matches;
    }
    best.insert(std::ranges::upper_bound(best, hit.rank(), std::greater(), &Hit::rank),
                std::move(hit));
    if (best.size() > most_hits) best.pop_back();
  }

  const Query& query_;
  std::size_t least_words_;
  std::pair<std::vector<Hit>, std::int64_t> before_session_;
};

/// The part around `place`, from the start of a line if one is near.
std::pair<std::size_t, std::string> part_at(const PlacedEntry& placed, std::size_t place,
                                            std::size_t size) {
  const std::string& text = placed.entry.text;
  std::size_t from = place - std::min(place, size / 4);
  if (const std::size_t line = text.find('\n', from); from > 0 && line < place) from = line + 1;
  std::string part = placed.part(from, size);
  // Each line gets a margin, and other scripts weigh more than their bytes.
  while (weight_of(part) + (4 * std::ranges::count(part, '\n')) > heaviest_hit &&
         from + size > place + 100) {
    size = size * 7 / 8;
    part = placed.part(from, size);
  }
  return {from, std::move(part)};
}

Excerpt excerpt_of(const Hit& hit) {
  constexpr std::size_t most_parts = 4;
  const std::size_t parts = std::min(most_parts, hit.match.places.size());
  const std::size_t size = 2 * Query::reach / parts;
  auto [offset, text] = part_at(hit.placed, hit.match.places.front(), size);
  for (std::size_t i = 1; i < parts; ++i)
    text.append("\n").append(part_at(hit.placed, hit.match.places[i], size).second);
  return hit.placed.excerpt(std::string(prefix_within(text, heaviest_hit)), offset);
}

Recollection search(Client& client, const RecallScope& scope, const Query& query,
                    std::size_t least_words) {
  Finder finder(query, least_words);
  finder.prepare(client, scope);
  Recollection found{.has_all_words = least_words == query.words()};
  for (const SessionInfo& session : scope.sessions) {
    if (!finder.read(client, session)) found.without_record.push_back(full_name(session));
  }
  found.matches = finder.matches;
  for (const Hit& hit : finder.best) found.excerpts.push_back(excerpt_of(hit));
  return with_plain_masks(std::move(found));
}

}  // namespace

std::vector<SessionInfo> with_origins(Client& client, SessionInfo session) {
  constexpr std::size_t longest_chain = 10;
  std::vector<SessionInfo> all{std::move(session)};
  while (all.size() < longest_chain) {
    const auto origin = client.call<GetHistory>({{all.back().host, all.back().id}, 0}).continued;
    if (!origin) break;
    auto list = client.call<ListSessions>({.host = origin->host, .id = origin->id}).sessions;
    if (list.empty()) break;  // It has been forgotten.
    all.push_back(std::move(list.front()));
  }
  return all;
}

Recollection recall(Client& client, const RecallScope& scope, std::string_view query) {
  const Query wanted(query);
  Recollection found = search(client, scope, wanted, wanted.words());
  // A question has words that its answer lacks.
  if (found.matches > 0 || wanted.words() < 3) return found;
  return search(client, scope, wanted, (wanted.words() / 2) + 1);
}

}  // namespace reprise
