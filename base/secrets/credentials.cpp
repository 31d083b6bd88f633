#include "base/secrets/credentials.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/secrets/rules.hpp"
#include "base/text/lines.hpp"
#include "base/text/utf8.hpp"

namespace reprise {
namespace {

using credential::rules;

std::string with_terms(std::string_view pattern) {
  std::string whole(pattern);
  for (const auto& [name, meaning] : credential::terms) {
    for (std::size_t at = whole.find(name); at != std::string::npos; at = whole.find(name, at))
      whole.replace(at, name.size(), std::string("(?:").append(meaning).append(")"));
  }
  return whole;
}

/// Its constructor is constant, so that a program pays nothing for it at its start.
class LazyRegex {
 public:
  /// The first match that begins from byte `from` to byte `until`. One that is too much work counts
  /// as the rest of its line.
  std::optional<std::string_view> find(std::string_view pattern, std::string_view text,
                                       std::size_t from, std::size_t until) {
    std::call_once(once_, [&] { compile(with_terms(pattern)); });
    thread_local const std::unique_ptr<pcre2_match_data, decltype(&pcre2_match_data_free)> match(
        pcre2_match_data_create(1, nullptr), pcre2_match_data_free);
    thread_local const std::unique_ptr<pcre2_match_context, decltype(&pcre2_match_context_free)>
        limits(pcre2_match_context_create(nullptr), pcre2_match_context_free);
    pcre2_set_offset_limit(limits.get(), until);
    const int status =
        pcre2_match(code_, bytes_of(text), text.size(), from, 0, match.get(), limits.get());
    if (status == PCRE2_ERROR_NOMATCH) return std::nullopt;
    if (status < 0) return text.substr(from, text.find('\n', until) - from);
    const std::size_t* ends = pcre2_get_ovector_pointer(match.get());
    return text.substr(ends[0], ends[1] - ends[0]);
  }

 private:
  static PCRE2_SPTR bytes_of(std::string_view text) {
    return reinterpret_cast<PCRE2_SPTR>(text.data());  // NOLINT(*-reinterpret-cast)
  }

  void compile(const std::string& pattern) {
    int error = 0;
    std::size_t place = 0;
    code_ =
        pcre2_compile(bytes_of(pattern), pattern.size(),
                      PCRE2_CASELESS | PCRE2_EXTENDED | PCRE2_MULTILINE | PCRE2_USE_OFFSET_LIMIT,
                      &error, &place, nullptr);
    if (code_ == nullptr) throw std::logic_error("bad pattern, before " + pattern.substr(place));
  }

  std::once_flag once_;
  pcre2_code* code_ = nullptr;  ///< Never freed, as another thread may use it until the exit.
};

constinit std::array<LazyRegex, rules.size()> compiled_rules;
constinit std::array<LazyRegex, credential::doubts.size()> compiled_doubts;

/// A bit for each of `rules`.
using RuleSet = std::uint64_t;
static_assert(rules.size() <= 64);

constexpr std::size_t sign_slots = 4096;

/// Of a text's first three bytes, in either letter case.
constexpr std::size_t slot_of(std::string_view text) {
  std::uint32_t bytes = 0;
  for (std::size_t at = 0; at < 3; ++at)
    bytes = (bytes << 8U) | static_cast<unsigned char>(text[at]) | 0x20U;
  return (bytes * 0x9E3779B1U) >> 20U;
}

/// The rules that may have a sign which begins with those bytes.
constexpr auto rules_by_slot = [] {
  std::array<RuleSet, sign_slots> table{};
  for (std::size_t rule = 0; rule < rules.size(); ++rule) {
    for (std::string_view signs = rules.at(rule).signs; !signs.empty();) {
      table.at(slot_of(signs)) |= RuleSet{1} << rule;
      signs.remove_prefix(std::min(signs.size() - 1, signs.find('|')) + 1);
    }
  }
  return table;
}();

bool starts_with_sign(std::string_view text, std::string_view signs) {
  const std::string_view start = text.substr(0, 3);
  for (std::size_t at = signs.find(start); at < signs.size(); at = signs.find(start, at + 1)) {
    const std::string_view sign = signs.substr(at, signs.find('|', at) - at);
    if ((at == 0 || signs[at - 1] == '|') && text.starts_with(sign)) return true;
  }
  return false;
}

/// Those that have a sign at the start of `text`, which is in lower case.
RuleSet rules_at(std::string_view text) {
  RuleSet found = 0;
  std::string_view signs;  // Many rules have the same.
  bool has_one = false;
  for (RuleSet left = rules_by_slot[slot_of(text)]; left != 0; left &= left - 1) {
    const auto rule = static_cast<std::size_t>(std::countr_zero(left));
    if (std::exchange(signs, rules.at(rule).signs).data() != rules.at(rule).signs.data())
      has_one = starts_with_sign(text, signs);
    if (has_one) found |= RuleSet{1} << rule;
  }
  return found;
}

bool is_at_least(credential::Look look, std::string_view value) {
  constexpr std::size_t enough = 256;
  value = value.substr(0, enough);
  for (std::size_t at = 0; at < static_cast<std::size_t>(look); ++at) {
    if (compiled_doubts.at(at).find(credential::doubts.at(at), value, 0, value.size()))
      return false;
  }
  return true;
}

/// The patterns work on bytes, so a `value` may begin or end within a character of `text`.
std::string_view in_whole_characters(std::string_view text, std::string_view value) {
  const auto at = static_cast<std::size_t>(value.data() - text.data());
  const std::size_t start = boundary_before(text, at);
  return text.substr(start, boundary_after(text, at + value.size()) - start);
}

/// Adds the values of the matches that begin from `from` to before `until`. Returns where to go on.
std::size_t apply_rule(std::size_t rule, std::string_view text, std::size_t from, std::size_t until,
                       std::vector<std::string_view>& found) {
  // Another sign may be inside a value that is turned down, but a long one is passed over.
  constexpr std::size_t longest_searched = 100;
  while (from < until) {
    const auto find_in = [&](std::string_view part) {
      return compiled_rules.at(rule).find(rules.at(rule).pattern, part, from, until - 1);
    };
    // Each search may scan all that it is given, which for every sign would be quadratic.
    const std::string_view near = text.substr(0, until + 2000);
    auto value = find_in(near);
    if (value && near.end() - value->end() < 100) value = find_in(text);
    if (!value) return until;
    from = std::max(from + 1, static_cast<std::size_t>(value->data() - text.data()));
    const bool counts = !value->empty() && is_at_least(rules.at(rule).look, *value);
    if (counts) found.push_back(in_whole_characters(text, *value));
    if (counts || value->size() > longest_searched) from += value->size();
  }
  return from;
}

}  // namespace

std::vector<std::string_view> credentials_in(std::string_view text, TextKind kind) {
  constexpr std::size_t long_word = 16;
  std::vector<std::string_view> found;
  std::array<std::size_t, rules.size()> searched{};
  const std::string lower = ascii_lower(text);
  for (std::size_t at = 0, word = 0; at + 3 <= lower.size(); ++at) {
    const char letter = lower[at];
    word = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') ? word + 1 : 0;
    RuleSet due = rules_at(std::string_view(lower).substr(at));
    if (word == long_word) due |= RuleSet{1} << credential::rule_for_long_words;
    for (; due != 0; due &= due - 1) {
      const auto rule = static_cast<std::size_t>(std::countr_zero(due));
      const std::size_t from = at - std::min(at, static_cast<std::size_t>(rules.at(rule).reach));
      if (rules.at(rule).kind <= kind)
        searched.at(rule) =
            apply_rule(rule, text, std::max(from, searched.at(rule)), at + 2, found);
    }
  }
  std::ranges::sort(found, {},
                    [](std::string_view it) { return std::pair(it.data(), -std::ssize(it)); });
  return found;
}

}  // namespace reprise
