// Edits JSON, with or without comments, by its text, which keeps the order of keys, the layout and
// the comments that a parser would drop.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "proto/json.hpp"

namespace reprise {

/// Where a value is in a text.
struct JsonSpan {
  std::string key;             ///< If it is an object's member.
  std::size_t item_start = 0;  ///< Of the key, or else of the value.
  std::size_t start = 0;
  std::size_t end = 0;
  std::vector<JsonSpan> children;

  /// The last member with this key, as a parser would choose. May be null.
  [[nodiscard]] const JsonSpan* find(std::string_view name) const;
};

/// Throws if `text` is not JSON, with a message that begins with the line's number.
JsonSpan locate_json(std::string_view text);

json::value value_at(std::string_view text, const JsonSpan& span);

/// Whether `container` has no other item, and no comment around this one.
bool holds_only(std::string_view text, const JsonSpan& container, const JsonSpan& item);

/// Adds `value` last in `container`, laid out like the file. `key` is empty for an array.
std::string with_item(std::string text, const JsonSpan& container, std::string_view key,
                      const json::value& value);

/// The inverse of `with_item`, for any item of `container`.
std::string without_item(std::string text, const JsonSpan& container, const JsonSpan& item);

}  // namespace reprise
