// JSON text as it travels: within the contract's limits, and always valid UTF-8.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <boost/json/value.hpp>

namespace reprise {

namespace json = boost::json;

inline constexpr std::size_t max_nesting = 128;

/// Ill-formed UTF-8 and lone surrogate escapes, which JavaScript writes for a cut emoji, become
/// U+FFFD. A number that overflows a double becomes null, as JavaScript would write it.
/// Throws RpcError: `over_limit` past `max_nesting`, else `parse_error`.
json::value parse_json(std::string_view text);

/// The string, or an empty one if `value` is anything else.
std::string_view text_of(const json::value& value);

/// The elements, or none if `value` is no array.
std::span<const json::value> elements_of(const json::value& value);

/// The strings in `value`, at any depth. Keys are not among them.
std::vector<std::string_view> strings_in(const json::value& value);

/// One line of JSON.
std::string serialize_json(const json::value& value);

/// JSON text with a `\u` escape for each character that is not ASCII.
std::string with_ascii_escapes(std::string_view json_text);

/// The member `key` of `value`, or null when there is none or `value` is no object.
const json::value& member(const json::value& value, std::string_view key);

/// A member of a member.
template <class... Keys>
const json::value& member(const json::value& value, std::string_view key, std::string_view next,
                          Keys... rest) {
  return member(member(value, key), next, rest...);
}

/// Nothing for an empty string, and for anything that is no string.
std::optional<std::string> optional_text(const json::value& value);

}  // namespace reprise
