// An estimate of what text costs a model, without a tokenizer.
#pragma once

#include <cstdint>
#include <string_view>

namespace reprise {

inline constexpr std::int64_t weight_per_token = 4;

/// Quarters of a token, which add up exactly where whole tokens would not. ASCII weighs 1, other
/// alphabets 2, CJK 5 and emoji 8.
std::int64_t weight_of(std::string_view text);

std::int64_t estimate_tokens(std::string_view text);

/// The longest start of `text` that weighs at most `weight` and ends between characters.
std::string_view prefix_within(std::string_view text, std::int64_t weight);

}  // namespace reprise
