#include "client/recall/query.hpp"

#include <algorithm>
#include <functional>
#include <stdexcept>

#include "base/text/lines.hpp"
#include "base/text/lists.hpp"

namespace reprise {
namespace {

constexpr std::size_t absent = std::string_view::npos;
constexpr int most_places_tried = 200;
constexpr std::string_view word_letters = "abcdefghijklmnopqrstuvwxyz0123456789_";

std::string longest_plain_run(std::string_view word) {
  std::string_view longest;
  while (!word.empty()) {
    const std::string_view run = word.substr(0, word.find_first_not_of(word_letters));
    if (run.size() > longest.size()) longest = run;
    word.remove_prefix(std::min(word.size(), run.size() + 1));
  }
  return std::string(longest);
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
  constexpr std::size_t most_words = 32;
  if (is_blank(phrase_))
    throw std::runtime_error("the query is empty; give some words to look for");
  const std::string line = ascii_lower(one_line(phrase_));
  for (std::string_view rest = line; !rest.empty() && words_.size() < most_words;) {
    const std::string_view word = rest.substr(0, rest.find(' '));
    add_once(words_, std::string(bare(word)));
    rest.remove_prefix(std::min(rest.size(), word.size() + 1));
  }
  std::ranges::stable_sort(words_, std::greater(), &std::string::size);
  for (const std::string& word : words_) cores_.push_back(longest_plain_run(word));
}

bool Query::may_match(std::string_view bytes, std::size_t least) const {
  const std::string lower = ascii_lower(bytes);
  std::size_t may_lack = cores_.size() - least;
  return std::ranges::all_of(cores_, [&](const std::string& core) {
    return lower.find(core) != absent || may_lack-- > 0;
  });
}

QueryMatch Query::match(std::string_view text) const {
  const std::string lower = ascii_lower(text);
  std::vector<std::string_view> found;
  for (const std::string& word : words_) {
    if (lower.find(word) != absent) found.emplace_back(word);
  }
  QueryMatch match{.fit = {.words = found.size()}};
  if (found.empty()) return match;
  if (found.size() == words_.size()) find_phrase(text, lower, match);
  if (!match.fit.has_phrase) find_cluster(lower, found.front(), match);
  for (const std::string_view word : found) {
    if (near(lower, match.places.front()).find(word) == absent && !match.fit.has_phrase)
      match.places.push_back(lower.find(word));
  }
  return match;
}

void Query::find_phrase(std::string_view text, std::string_view lower, QueryMatch& match) const {
  const std::string wanted = ascii_lower(phrase_);
  const auto is_gap = [&](std::size_t at) {
    return at >= lower.size() || word_letters.find(lower[at]) == absent;
  };
  for (std::size_t at = lower.find(wanted); at != absent; at = lower.find(wanted, at + 1)) {
    const Fit fit{.words = words_.size(),
                  .has_phrase = true,
                  .stands_alone = is_gap(at - 1) && is_gap(at + wanted.size()),
                  .same_case = text.substr(at).starts_with(phrase_),
                  .words_nearby = words_.size()};
    if (fit > match.fit) match = {fit, {at}};
    if (fit.stands_alone && fit.same_case) return;
  }
}

/// The place of the word `rarest` that has most of the others near it.
void Query::find_cluster(std::string_view lower, std::string_view rarest, QueryMatch& match) const {
  std::size_t at = lower.find(rarest);
  match.places = {at};
  for (int tries = 0; at != absent && tries < most_places_tried;
       ++tries, at = lower.find(rarest, at + 1)) {
    const auto nearby = static_cast<std::size_t>(std::ranges::count_if(
        words_, [&](const std::string& word) { return near(lower, at).find(word) != absent; }));
    if (nearby <= match.fit.words_nearby) continue;
    match.fit.words_nearby = nearby;
    match.places = {at};
    if (nearby == match.fit.words) return;
  }
}

}  // namespace reprise
