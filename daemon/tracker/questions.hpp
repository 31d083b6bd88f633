// Finds what a short reply has answered, by the shape of the texts and not by their language.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace reprise {

/// The part of the model's message that a reply may be to: its end, after the choices that it
/// lists. Masked.
std::string closing_words(std::string_view message);

/// The part of `closing` that `reply` makes no sense without, if it is such a one.
std::optional<std::string> answered_by(std::string_view reply, std::string_view closing);

}  // namespace reprise
