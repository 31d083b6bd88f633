// JSON text as it travels: within the contract's limits, and always valid UTF-8.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <boost/json/value.hpp>

namespace reprise {

namespace json = boost::json;

inline constexpr std::size_t max_nesting = 128;

/// Ill-formed UTF-8 and lone surrogate escapes, which JavaScript writes for a cut emoji, become
/// U+FFFD. Throws RpcError: `over_limit` past `max_nesting`, else `parse_error`.
json::value parse_json(std::string_view text);

/// One line of JSON.
std::string serialize_json(const json::value& value);

/// The member `key` of `value`, or null when there is none or `value` is no object.
const json::value& member(const json::value& value, std::string_view key);

}  // namespace reprise
