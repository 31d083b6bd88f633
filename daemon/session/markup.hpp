// Puts text in a payload's tags, with the escaping that keeps other people's text inside them.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "proto/tags.hpp"

namespace reprise {

/// For the content of `within`, writes `&lt;` for the `<` of anything that reads as one of
/// Reprise's tags or as the end of a host's wrapper, but for an opening `<skill>`, and for HTML's
/// `<summary>` outside a summary. All else stays as it is, because skills are full of markup and
/// code that must arrive unchanged.
std::string as_text(std::string_view text, std::string_view within = {});

/// `content` as text between the tags, each on a line of its own. An empty `name` is left out.
std::string element(std::string_view tag, std::string_view content, std::string_view name = {});

/// A payload as its reader gets it: with each value that `value_of` knows in place of its mask, and
/// with a note if a mask stays.
std::string unmasked_payload(
    std::string_view payload,
    const std::function<std::optional<std::string_view>(std::string_view mask)>& value_of);

/// Whether `text` has `payload`, whatever has become of its masks.
bool holds_payload(std::string_view text, std::string_view payload);

}  // namespace reprise
