#include "client/recall/recall.hpp"

#include <algorithm>
#include <set>
#include <tuple>
#include <utility>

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
  Finder(const Query& query, std::size_t least_words, const RecallScope& scope)
      : query_(query), least_words_(least_words), scope_(scope) {
    for (const PastSession& each : scope.sessions) all_bytes_ += size_of(each);
  }

  /// As `read`.
  bool search(const PastSession& session) {
    done_bytes_ += std::exchange(session_bytes_, size_of(session));
    seen_bytes_ = 0;
    sizes_of_candidates_.reset();
    return read(session);
  }

  std::vector<Hit> best;
  std::int64_t matches = 0;

 private:
  void begin_session() override { before_session_ = {best, matches}; }
  void repeat_session() override { std::tie(best, matches) = before_session_; }

  bool wants(std::string_view bytes, std::int64_t /*row*/) override {
    if (!sizes_of_candidates_) return is_candidate(bytes);
    const bool has_such_size = sizes_of_candidates_->contains(bytes.size());
    note_progress(bytes);
    return has_such_size && query_.may_match(bytes, least_words_);
  }

  /// Most records lack the words, and that shows without a look at what their rows are.
  bool may_want(std::span<const fs::path> files) override {
    std::set<std::size_t> sizes;
    const auto look = [&](std::string_view line, std::int64_t) {
      if (is_candidate(line)) sizes.insert(line.size());
    };
    for (const fs::path& file : files) {
      if (!disk().read_lines(file, {.with_open_line = true}, look)) return true;
    }
    return !sizes_of_candidates_.emplace(std::move(sizes)).empty();
  }

  bool is_candidate(std::string_view bytes) {
    note_progress(bytes);
    return query_.may_match(bytes, least_words_);
  }

  /// A record with a match is read twice.
  void note_progress(std::string_view bytes) {
    constexpr std::int64_t bytes_between_reports = std::int64_t{1} << 20U;
    seen_bytes_ += std::ssize(bytes);
    unreported_bytes_ += std::ssize(bytes);
    if (unreported_bytes_ < bytes_between_reports) return;
    unreported_bytes_ = 0;
    scope_.on_progress(
        static_cast<double>(done_bytes_ + std::min(seen_bytes_ / 2, session_bytes_)) /
        static_cast<double>(all_bytes_ + 1));
  }

  static std::int64_t size_of(const PastSession& session) {
    const RecordFormat* format = record_format_of(session);
    const bool has_own_file = format != nullptr && format->text_files != no_text_files;
    return has_own_file ? disk().size(record_of(session).path).value_or(0) : 0;
  }

  void take(PlacedEntry placed) override {
    if (placed.entry.at.value_or(scope_.since) < scope_.since) return;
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
  const RecallScope& scope_;
  /// Of the rows that may match, once the record has been looked through. It spares a second
  /// search.
  std::optional<std::set<std::size_t>> sizes_of_candidates_;
  std::int64_t all_bytes_ = 0;
  std::int64_t done_bytes_ = 0;  ///< Of the sessions before this one.
  std::int64_t session_bytes_ = 0;
  std::int64_t seen_bytes_ = 0;
  std::int64_t unreported_bytes_ = 0;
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
  Finder finder(query, least_words, scope);
  finder.prepare(client, scope);
  Recollection found{.has_all_words = least_words == query.words()};
  for (const PastSession& session : scope.sessions) {
    if (session.updated < scope.since) continue;
    if (!finder.search(session) && session.is_followed)
      found.without_record.push_back(full_name(session));
  }
  found.matches = finder.matches;
  for (const Hit& hit : finder.best) found.excerpts.push_back(excerpt_of(hit));
  return with_plain_masks(std::move(found));
}

}  // namespace

void add_project(Client& client, RecallScope& scope) {
  std::set<std::string> known;
  for (const PastSession& each : scope.sessions) known.insert(full_name(each));
  for (PastSession& each : past_sessions(client, Seeker::model, scope.sessions.front().directory)) {
    if (!known.contains(full_name(each))) scope.sessions.push_back(std::move(each));
  }
}

Recollection recall(Client& client, const RecallScope& scope, std::string_view query) {
  const Query wanted(query);
  Recollection found = search(client, scope, wanted, wanted.words());
  // A question has words that its answer lacks.
  const Query loose = wanted.loosened();
  if (found.matches > 0 || loose.words() < 3) return found;
  return search(client, scope, loose, (loose.words() / 2) + 1);
}

}  // namespace reprise
