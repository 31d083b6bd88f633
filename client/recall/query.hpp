// How well a text answers a query, and where.
#pragma once

#include <compare>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace reprise {

/// The greater is the better.
struct Fit {
  std::size_t words = 0;      ///< Of the query's, how many the text has.
  bool has_phrase = false;    ///< All of the query, as it stands.
  bool stands_alone = false;  ///< Not as a part of a longer word.
  bool same_case = false;
  std::size_t words_nearby = 0;  ///< Within one excerpt.

  auto operator<=>(const Fit&) const = default;
};

struct QueryMatch {
  Fit fit;
  /// Where the best place is, and then where each word is that is far from there.
  std::vector<std::size_t> places;
};

class Query {
 public:
  /// How far from its place an excerpt reaches, in bytes.
  static constexpr std::size_t reach = 400;

  /// Throws if `text` is blank.
  explicit Query(std::string_view text);

  [[nodiscard]] std::size_t words() const { return words_.size(); }

  /// The same with each word of a script without spaces cut into pairs of characters.
  [[nodiscard]] Query loosened() const;

  /// False if `bytes`, which may be JSON with escapes, surely have fewer than `least` of the words.
  [[nodiscard]] bool may_match(std::string_view bytes, std::size_t least) const;

  [[nodiscard]] QueryMatch match(std::string_view text) const;

 private:
  void set_words(const std::vector<std::string>& words);
  void find_phrase(std::string_view text, std::string_view lower, QueryMatch& match) const;
  void find_cluster(std::string_view lower, std::string_view rarest, QueryMatch& match) const;

  std::string phrase_;
  std::vector<std::string> words_;  ///< Folded, the longest first.
  std::vector<std::string> cores_;  ///< Of each word, the longest part that JSON need not escape.
  mutable std::string row_;  ///< The last that was looked at, folded. Its memory is used again.
};

}  // namespace reprise
