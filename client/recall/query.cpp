#include "client/recall/query.hpp"

#include <algorithm>
#include <functional>
#include <stdexcept>
#include <utility>

#include "base/text/folding.hpp"
#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "base/text/utf8.hpp"

namespace reprise {
namespace {

constexpr std::size_t absent = std::string_view::npos;
constexpr int most_places_tried = 200;
constexpr std::string_view word_letters = "abcdefghijklmnopqrstuvwxyz0123456789_";

bool is_beyond_ascii(char byte) {
  return static_cast<unsigned char>(byte) >= 0x80;
}

bool is_letter(char byte) {
  return is_beyond_ascii(byte) || word_letters.find(byte) != absent;
}

std::string longest_plain_run(std::string_view word) {
  std::string_view longest;
  while (!word.empty()) {
    const std::string_view run(word.begin(), std::ranges::find_if_not(word, is_letter));
    if (run.size() > longest.size()) longest = run;
    word.remove_prefix(std::min(word.size(), run.size() + 1));
  }
  return std::string(longest);
}

/// Whether some JSON has escaped a character beyond ASCII, which the hosts do not.
bool has_escaped_letter(std::string_view json) {
  for (std::size_t at = json.find("\\u"); at != absent; at = json.find("\\u", at + 2)) {
    if (json.substr(at + 2, 3) > "007") return true;
  }
  return false;
}

/// Where folded `text` has `word`.
std::size_t place_of(std::string_view text, std::string_view word, std::size_t from = 0) {
  return find_folded(text, word, from).value_or(Place{absent}).start;
}

/// Without the quotes and the punctuation around it, unless it is nothing else.
std::string_view bare(std::string_view word) {
  constexpr std::string_view marks = "\"'`,.;:!?()[]{}";
  const std::size_t first = word.find_first_not_of(marks);
  return first == absent ? word : word.substr(first, word.find_last_not_of(marks) - first + 1);
}

std::string_view near(std::string_view text, std::size_t place) {
  const std::size_t from = place - std::min(place, Query::reach / 2);
  return text.substr(from, 2 * Query::reach);
}

}  // namespace

Query::Query(std::string_view text) : phrase_(trim(text)) {
  if (is_blank(phrase_))
    throw std::runtime_error("the query is empty; give some words to look for");
  const std::string line = one_line(folded(phrase_));
  std::vector<std::string> words;
  for (std::string_view rest = line; !rest.empty();) {
    const std::string_view word = rest.substr(0, rest.find(' '));
    words.emplace_back(bare(word));
    rest.remove_prefix(std::min(rest.size(), word.size() + 1));
  }
  set_words(words);
}

void Query::set_words(const std::vector<std::string>& words) {
  constexpr std::size_t most_words = 32;
  words_.clear();
  cores_.clear();
  for (const std::string& word : words) {
    if (words_.size() < most_words) add_once(words_, word);
  }
  std::ranges::stable_sort(words_, std::greater(), &std::string::size);
  for (const std::string& word : words_) cores_.push_back(longest_plain_run(word));
}

Query Query::loosened() const {
  std::vector<std::string> pieces;
  for (const std::string& word : words_) {
    const std::size_t earlier = pieces.size();
    std::string spaced;
    std::string_view last;  // The character before, if it is unspaced.
    for_each_code_point(word, [&](CodePoint point, std::string_view bytes) {
      if (!is_unspaced(point.value)) {
        spaced += bytes;
        bytes = {};
      } else if (!last.empty()) {
        pieces.push_back(std::string(last).append(bytes));
      } else if (!spaced.empty()) {
        pieces.push_back(std::exchange(spaced, {}));
      }
      last = bytes;
    });
    if (!spaced.empty() || pieces.size() == earlier)
      pieces.push_back(spaced.empty() ? word : spaced);
  }
  Query loose = *this;
  loose.set_words(pieces);
  return loose;
}

bool Query::may_match(std::string_view bytes, std::size_t least) const {
  fold(bytes, row_);
  std::size_t may_lack = cores_.size() - least;
  return std::ranges::all_of(cores_, [&](const std::string& core) {
    return find_folded(row_, core) ||
           (std::ranges::any_of(core, is_beyond_ascii) && has_escaped_letter(row_)) ||
           may_lack-- > 0;
  });
}

QueryMatch Query::match(std::string_view text) const {
  const std::string lower = folded(text);
  std::vector<std::string_view> found;
  for (const std::string& word : words_) {
    if (place_of(lower, word) != absent) found.emplace_back(word);
  }
  QueryMatch match{.fit = {.words = found.size()}};
  if (found.empty()) return match;
  if (found.size() == words_.size()) find_phrase(text, lower, match);
  if (!match.fit.has_phrase) find_cluster(lower, found.front(), match);
  for (const std::string_view word : found) {
    if (place_of(near(lower, match.places.front()), word) == absent && !match.fit.has_phrase)
      match.places.push_back(place_of(lower, word));
  }
  for (std::size_t& place : match.places) place = offset_before_folding(text, place);
  return match;
}

void Query::find_phrase(std::string_view text, std::string_view lower, QueryMatch& match) const {
  const std::string wanted = folded(phrase_);
  const auto is_gap = [&](std::size_t at) { return at >= lower.size() || !is_letter(lower[at]); };
  int tries = 0;
  for (std::size_t at = place_of(lower, wanted); at != absent && tries++ < most_places_tried;
       at = place_of(lower, wanted, at + 1)) {
    const Fit fit{.words = words_.size(),
                  .has_phrase = true,
                  .stands_alone = is_gap(at - 1) && is_gap(at + wanted.size()),
                  .same_case = text.substr(offset_before_folding(text, at)).starts_with(phrase_),
                  .words_nearby = words_.size()};
    if (fit > match.fit) match = {fit, {at}};
    if (fit.stands_alone && fit.same_case) return;
  }
}

/// The place of the word `rarest` that has most of the others near it.
void Query::find_cluster(std::string_view lower, std::string_view rarest, QueryMatch& match) const {
  std::size_t at = place_of(lower, rarest);
  match.places = {at};
  for (int tries = 0; at != absent && tries < most_places_tried;
       ++tries, at = place_of(lower, rarest, at + 1)) {
    const auto nearby =
        static_cast<std::size_t>(std::ranges::count_if(words_, [&](const std::string& word) {
          return place_of(near(lower, at), word) != absent;
        }));
    if (nearby <= match.fit.words_nearby) continue;
    match.fit.words_nearby = nearby;
    match.places = {at};
    if (nearby == match.fit.words) return;
  }
}

}  // namespace reprise
