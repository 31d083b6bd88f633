// Most changes to the bytes of JSON give a syntax error, and so reach no code behind the parser.
// This changes one value instead.
#pragma once

#include <functional>
#include <optional>
#include <random>
#include <string>
#include <string_view>

namespace reprise::fuzz {

using TextMutator = std::function<std::string(std::string_view)>;

/// `input` with one value changed in one of its lines. Nothing if the line that was drawn does not
/// end in a JSON object.
std::optional<std::string> mutate_json_line(std::string_view input, std::minstd_rand& random,
                                            const TextMutator& mutate_text);

}  // namespace reprise::fuzz
