#include "base/text/folding.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>
#include <span>
#include <utility>
#include <vector>

#include "base/text/utf8.hpp"

namespace reprise {
namespace {

bool is_ascii(char byte) {
  return static_cast<unsigned char>(byte) < 0x80;
}

bool belong_together(char32_t first, char32_t second) {
  return !utf8proc_grapheme_break(static_cast<utf8proc_int32_t>(first),
                                  static_cast<utf8proc_int32_t>(second));
}

/// How much of `text` is ASCII, without a last letter that has an accent after it.
std::size_t plain_start_of(std::string_view text) {
  constexpr std::size_t block = 64;
  std::size_t size = 0;
  for (; size + block <= text.size(); size += block) {
    char all = 0;  // With no early exit, the compiler looks at many bytes at once.
    for (std::size_t at = 0; at < block; ++at) all = static_cast<char>(all | text[size + at]);
    if (!is_ascii(all)) break;
  }
  while (size < text.size() && is_ascii(text[size])) ++size;
  const bool has_accent = size > 0 && size < text.size() &&
                          belong_together(static_cast<char32_t>(text[size - 1]),
                                          first_code_point(text.substr(size)).value);
  return has_accent ? size - 1 : size;
}

void append_plain(std::string_view text, std::string& out) {
  const std::size_t start = out.size();
  out += text;
  for (char& letter : std::span(out).subspan(start))
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

bool stays_as_it_is(char32_t value) {
  const utf8proc_property_t& about = *utf8proc_get_property(static_cast<utf8proc_int32_t>(value));
  return about.casefold_seqindex == UINT16_MAX && about.decomp_seqindex == UINT16_MAX;
}

void append_normalized(std::string_view character, std::string& out) {
  constexpr auto options = static_cast<utf8proc_option_t>(  // NOLINT(*EnumCastOutOfRange): flags.
      UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD);
  const std::vector<utf8proc_uint8_t> bytes(character.begin(), character.end());
  utf8proc_uint8_t* result = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(bytes.data(), std::ssize(bytes), &result, options);
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(result, std::free);
  if (size < 0) throw std::bad_alloc();
  const std::string normal(result, result + size);
  // Turkish pairs İ with i and I with ı, so the four are one letter.
  out += normal == "i\u0307" || normal == "ı" ? "i" : normal;
}

/// Appends the first character of `text`, with its accents. Returns how many bytes that had.
std::size_t append_character(std::string_view text, std::string& out) {
  const CodePoint first = first_code_point(text);
  std::size_t size = first.size;
  for (char32_t last = first.value; first.valid && size < text.size() && !is_ascii(text[size]);) {
    const CodePoint next = first_code_point(text.substr(size));
    if (!next.valid || !belong_together(std::exchange(last, next.value), next.value)) break;
    size += next.size;
  }
  if (size == first.size && first.value != U'ı' && stays_as_it_is(first.value)) {
    out += text.substr(0, size);
  } else {
    append_normalized(text.substr(0, size), out);
  }
  return size;
}

/// How many bytes the first `count` characters of `text` have. 0 unless they are all unspaced.
std::size_t unspaced_start_of(std::string_view text, int count) {
  std::size_t size = 0;
  for (; count > 0; --count) {
    const CodePoint point = size < text.size() ? first_code_point(text.substr(size)) : CodePoint();
    if (!is_unspaced(point.value)) return 0;
    size += point.size;
  }
  return size;
}

/// The first place in `part` where a word may end: two unspaced characters stand on each side.
std::size_t first_seam_in(std::string_view part) {
  for (std::size_t at = 0; at < part.size(); ++at) {
    if (!is_ascii(part[at]) && unspaced_start_of(part.substr(at), 4) > 0)
      return at + unspaced_start_of(part.substr(at), 2);
  }
  return part.size();
}

/// How much of the start of `text` is `part`, with up to `gaps` further words in it.
std::optional<std::size_t> match_at_start(std::string_view text, std::string_view part, int gaps) {
  constexpr int longest_gap = 4;
  if (text.starts_with(part)) return part.size();
  if (gaps == 0) return std::nullopt;
  for (std::size_t from = 0, seam = 0;
       (seam = from + first_seam_in(part.substr(from))) < part.size() &&
       text.starts_with(part.substr(0, seam));
       from += first_code_point(part.substr(from)).size) {
    for (int length = 1; length <= longest_gap; ++length) {
      const std::size_t gap = unspaced_start_of(text.substr(seam), length);
      if (gap == 0) break;
      if (const auto rest = match_at_start(text.substr(seam + gap), part.substr(seam), gaps - 1))
        return seam + gap + *rest;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string folded(std::string_view text) {
  std::string out;
  fold(text, out);
  return out;
}

void fold(std::string_view text, std::string& out) {
  out.clear();
  while (!text.empty()) {
    const std::size_t plain = plain_start_of(text);
    append_plain(text.substr(0, plain), out);
    text.remove_prefix(plain);
    if (!text.empty()) text.remove_prefix(append_character(text, out));
  }
}

std::size_t offset_before_folding(std::string_view text, std::size_t offset) {
  std::size_t at = 0;
  for (std::string character; at < text.size(); character.clear()) {
    // No further than needed, but for a character whose accent may follow.
    constexpr std::size_t lookahead = 8;
    const std::size_t plain = plain_start_of(text.substr(at, offset + lookahead));
    if (offset <= plain) return at + offset;
    at += plain;
    offset -= plain;
    if (at == text.size()) break;
    const std::size_t size = append_character(text.substr(at), character);
    if (offset < character.size()) break;
    at += size;
    offset -= character.size();
  }
  return at;
}

bool is_unspaced(char32_t value) {
  static constexpr auto blocks = std::to_array<std::pair<char32_t, char32_t>>({
      {0x0E00, 0x109F},    // Thai, Lao, Tibetan, Burmese
      {0x1780, 0x17FF},    // Khmer
      {0x3041, 0x30FF},    // Kana
      {0x3400, 0x9FFF},    // Han
      {0x20000, 0x323AF},  // Han
  });
  return std::ranges::any_of(
      blocks, [value](auto block) { return value >= block.first && value <= block.second; });
}

std::optional<Place> find_folded(std::string_view text, std::string_view part, std::size_t from) {
  constexpr int most_gaps = 2;
  if (part.empty()) return Place{from, from};
  const std::string_view lead = part.substr(0, first_seam_in(part));
  for (; from < text.size(); ++from) {
    // Several times as fast as `find`.
    const void* found = memmem(&text[from], text.size() - from, lead.data(), lead.size());
    if (found == nullptr) break;
    from = static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
    if (const auto size = match_at_start(text.substr(from), part, most_gaps))
      return Place{from, from + *size};
  }
  return std::nullopt;
}

bool holds(std::string_view text, std::string_view part) {
  return find_folded(folded(text), folded(part)).has_value();
}

std::string with_replaced(std::string_view text, std::string_view part, std::string_view mark) {
  const std::string whole = folded(text);
  const std::string wanted = folded(part);
  std::string result;
  std::string character;
  for (std::size_t done = 0; !wanted.empty();) {
    const std::optional<Place> place = find_folded(whole, wanted, done);
    if (!place) break;
    const std::size_t start = offset_before_folding(text, place->start - done);
    // The place may end within a character, as "s" does in "ß".
    const std::size_t last = offset_before_folding(text, place->end - 1 - done);
    const std::size_t end = last + append_character(text.substr(last), character);
    result.append(text.substr(0, start)).append(mark);
    done += folded(text.substr(0, end)).size();
    text.remove_prefix(end);
  }
  return result.append(text);
}

}  // namespace reprise
