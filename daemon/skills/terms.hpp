// Turns text into the terms that skills are matched by.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace reprise {

/// The weight of a word such as "fix" or "file", which a request on any topic might have.
inline constexpr double everyday_weight = 0.5;

struct Term {
  std::string text;
  double weight = 1;  ///< How much it tells of a topic, whatever the catalog. At most 1.
};

/// The terms of `text`, in order. A word loses its case, accents and ending; stop words, numbers
/// and lone letters are left out. Scripts written without spaces give overlapping pairs of
/// characters. Punctuation, hyphens and ill-formed bytes only separate.
std::vector<Term> terms_of(std::string_view text);

}  // namespace reprise
