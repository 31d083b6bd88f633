// Compares texts as people do: whatever their letter case and normal form, in any script.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace reprise {

/// In the one form in which texts are compared: Unicode's NFKC, with its case folded.
std::string folded(std::string_view text);

/// The same into `out`, which keeps its memory.
void fold(std::string_view text, std::string& out);

/// Where the character begins in `text` that has become byte `offset` of its folded form.
std::size_t offset_before_folding(std::string_view text, std::size_t offset);

/// Whether its script sets no spaces between words, as Chinese, Japanese and Thai do.
bool is_unspaced(char32_t value);

struct Place {
  std::size_t start = 0;
  std::size_t end = 0;
};

/// Both texts are folded. Where a script has no spaces, `text` may have a word or two more between
/// those of `part`, so that 数据库超时 is found in 数据库连接超时.
std::optional<Place> find_folded(std::string_view text, std::string_view part,
                                 std::size_t from = 0);

/// As `find_folded`, for any texts.
bool holds(std::string_view text, std::string_view part);

/// With `mark` in each place at which it holds `part`.
std::string with_replaced(std::string_view text, std::string_view part, std::string_view mark);

}  // namespace reprise
