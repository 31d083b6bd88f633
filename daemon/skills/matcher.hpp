// Finds the skills that fit a request, by the words that they share with it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace reprise {

struct MatchDocument {
  std::string_view name;
  std::string_view description;
};

struct Match {
  std::size_t document = 0;  ///< Index into the list that the matcher was made from.
  double score = 0;
};

/// BM25 over names and descriptions, scaled so that scores compare across requests and catalogs.
/// It keeps no views. Of a long text it reads only the start and the end.
class Matcher {
 public:
  explicit Matcher(std::span<const MatchDocument> documents);

  /// Every document that shares a term with `text`, best first. Equals stay in the list's order.
  [[nodiscard]] std::vector<Match> rank(std::string_view text) const;

  /// The best five, at most, of those that fit well enough to be offered unasked.
  [[nodiscard]] std::vector<Match> suggest(std::string_view text) const;

 private:
  struct Posting {
    std::uint64_t term =
        0;  ///< Its digest. A phrase is two neighbouring terms with a space between.
    double weight = 0;
    std::uint32_t document = 0;
    bool in_name = false;
  };

  struct Evidence {
    double score = 0;
    double strongest = 0;  ///< What the best single term added.
    double shared = 0;     ///< The weight of the shared terms.
    bool topical = false;  ///< Whether any of them is more than an everyday word.
    bool in_name = false;  ///< Whether such a word is in the name.
    bool named = false;    ///< Whether it is, and few others use it.
    double covered = 0;    ///< The share of the request that this document has.
    double familiar = 0;   ///< The share of the request that the whole catalog has.
  };

  void index_document(std::size_t number, const MatchDocument& document);

  /// One entry for each document.
  [[nodiscard]] std::vector<Evidence> weigh(std::string_view text) const;

  std::size_t size_;
  std::vector<Posting>
      postings_;  ///< Sorted by term. A hash table would take four times the memory.
};

}  // namespace reprise
