// Reads more of a record, around a place that a search has named.
#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include <fmt/core.h>

#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "client/recall/reader.hpp"

namespace reprise {
namespace {

constexpr std::size_t neighbours = 2;  ///< On each side.
constexpr std::size_t neighbours_size = 400;
constexpr std::size_t centre_size = 3200;

class Neighbourhood final : public EntryReader {
 public:
  explicit Neighbourhood(std::int64_t row) : centre_row_(row) {}

  std::vector<PlacedEntry> before;
  std::optional<PlacedEntry> centre;
  std::vector<PlacedEntry> after;

 private:
  void begin_session() override {
    before.clear();
    centre.reset();
    after.clear();
    last_text_.clear();
  }
  void repeat_session() override { begin_session(); }

  bool wants(std::string_view /*bytes*/, std::int64_t row) override {
    constexpr std::int64_t rows_of_bookkeeping = 200;
    return std::abs(row - centre_row_) < rows_of_bookkeeping;
  }

  void take(PlacedEntry placed) override {
    // A host may write a row again, with more in it.
    const bool is_repeat = std::exchange(last_text_, placed.entry.text) == placed.entry.text;
    if (placed.row == centre_row_) {
      if (is_repeat && !before.empty()) before.pop_back();
      centre = std::move(placed);
    } else if (placed.row < centre_row_ && !is_repeat) {
      before.push_back(std::move(placed));
      keep_last(before, neighbours);
    } else if (!is_repeat && after.size() < neighbours) {
      after.push_back(std::move(placed));
    }
  }

  std::int64_t centre_row_;
  std::string last_text_;
};

/// At most `most` bytes from `from` on, and fewer if they have many lines, which each get a margin.
std::size_t size_within(std::string_view text, std::size_t from, std::size_t most) {
  std::size_t size = 0;
  for (std::size_t cost = 0; cost < most && from + size < text.size(); ++size)
    cost += text[from + size] == '\n' ? 5U : 1U;
  return size;
}

Excerpt start_of(const PlacedEntry& placed) {
  const std::string& text = placed.entry.text;
  return placed.excerpt(placed.part(0, size_within(text, 0, neighbours_size)), 0);
}

}  // namespace

Recollection read_around(Client& client, const RecallScope& scope, std::string_view place) {
  const std::vector<PastSession>& sessions = scope.sessions;
  const std::size_t colon = std::min(place.size(), place.find(':'));
  const std::size_t plus = std::max(colon, std::min(place.size(), place.find('+')));
  const auto row =
      colon < plus ? parse_count(place.substr(colon + 1, plus - colon - 1)) : std::nullopt;
  const auto offset = plus < place.size() ? parse_count(place.substr(plus + 1)) : 0;
  const auto session =
      std::ranges::find(sessions, place.substr(0, colon),
                        [](const SessionInfo& it) { return tag_of(full_name(it)); });
  Neighbourhood found(row.value_or(0));
  found.prepare(client, scope);
  if (row && offset && session != sessions.end()) found.read(*session);
  if (!found.centre)
    throw std::runtime_error(
        fmt::format("there is nothing at \"{}\"; give a place as a search prints it", place));

  const std::string& text = found.centre->entry.text;
  const bool is_short = size_within(text, 0, centre_size) == text.size();
  const std::size_t from =
      is_short ? 0 : std::min(text.size(), static_cast<std::size_t>(offset.value_or(0)));
  const std::size_t size = size_within(text, from, centre_size);
  Recollection more;
  for (const PlacedEntry& each : found.before) more.excerpts.push_back(start_of(each));
  more.excerpts.push_back(found.centre->excerpt(found.centre->part(from, size), from));
  for (const PlacedEntry& each : found.after) more.excerpts.push_back(start_of(each));
  if (from + size < text.size()) more.next = found.centre->excerpt("", from + size).place;
  return with_plain_masks(std::move(more));
}

}  // namespace reprise
