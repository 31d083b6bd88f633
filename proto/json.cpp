#include "proto/json.hpp"

#include <cmath>

#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>
#include <boost/nowide/utf/convert.hpp>
#include <boost/nowide/utf/utf.hpp>
#include <fmt/core.h>

#include "base/text/lines.hpp"
#include "base/text/utf8.hpp"
#include "proto/error.hpp"

namespace reprise {
namespace {

using Utf16 = boost::nowide::utf::utf_traits<char16_t>;

constexpr std::size_t escape_size = 6;  // \uXXXX

/// The code unit of the `\uXXXX` at `at`, or 0 when something else stands there.
char16_t escaped_unit(std::string_view text, std::size_t at) {
  if (at + escape_size > text.size() || text.substr(at, 2) != "\\u") return 0;
  return static_cast<char16_t>(parse_count(text.substr(at + 2, 4), 16).value_or(0));
}

std::string replace_lone_surrogates(std::string text) {
  for (std::size_t at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 2)) {
    const char16_t unit = escaped_unit(text, at);
    if (Utf16::is_first_surrogate(unit) &&
        Utf16::is_second_surrogate(escaped_unit(text, at + escape_size))) {
      at += escape_size;
    } else if (Utf16::is_first_surrogate(unit) || Utf16::is_second_surrogate(unit)) {
      text.replace(at, escape_size, "\\ufffd");
    }
  }
  return text;
}

/// Boost.JSON reads 1e999 as infinity, and writes that as a word which is not JSON.
void replace_overflows(json::value& value) {
  if (json::array* elements = value.if_array()) {
    for (json::value& element : *elements) replace_overflows(element);
  } else if (json::object* members = value.if_object()) {
    for (json::key_value_pair& each : *members) replace_overflows(each.value());
  } else if (value.is_double() && !std::isfinite(value.get_double())) {
    value = nullptr;
  }
}

}  // namespace

json::value parse_json(std::string_view text) {
  json::parse_options options;
  options.max_depth = max_nesting;
  boost::system::error_code error;
  json::value value = json::parse(text, error, {}, options);
  if (error) {
    const std::string repaired = replace_lone_surrogates(repair_utf8(std::string(text)));
    value = json::parse(repaired, error, {}, options);
  }
  if (error == json::error::too_deep) {
    throw RpcError(ErrorCode::over_limit,
                   fmt::format("JSON is nested deeper than {} levels", max_nesting));
  }
  if (error) throw RpcError(ErrorCode::parse_error, "not valid JSON: " + error.message());
  replace_overflows(value);
  return value;
}

std::string_view text_of(const json::value& value) {
  return value.is_string() ? std::string_view(value.get_string()) : std::string_view();
}

std::span<const json::value> elements_of(const json::value& value) {
  if (!value.is_array()) return {};
  return {value.get_array().data(), value.get_array().size()};
}

std::vector<std::string_view> strings_in(const json::value& value) {
  std::vector<std::string_view> strings;
  const auto add = [&strings](const json::value& inner) {
    std::ranges::copy(strings_in(inner), std::back_inserter(strings));
  };
  if (value.is_string()) strings.push_back(text_of(value));
  std::ranges::for_each(elements_of(value), add);
  if (const json::object* members = value.if_object())
    std::ranges::for_each(*members, add, [](const auto& each) -> auto& { return each.value(); });
  return strings;
}

std::string serialize_json(const json::value& value) {
  return repair_utf8(json::serialize(value));
}

const json::value& member(const json::value& value, std::string_view key) {
  static const json::value null;
  const json::value* found = value.is_object() ? value.get_object().if_contains(key) : nullptr;
  return found != nullptr ? *found : null;
}

std::optional<std::string> optional_text(const json::value& value) {
  if (text_of(value).empty()) return std::nullopt;
  return std::string(text_of(value));
}

std::string with_ascii_escapes(std::string_view json_text) {
  std::string escaped;
  for (const char16_t unit : boost::nowide::utf::convert_string<char16_t>(
           json_text.data(), json_text.data() + json_text.size())) {
    if (unit < 0x80) {
      escaped += static_cast<char>(unit);
    } else {
      escaped += fmt::format("\\u{:04x}", unsigned{unit});
    }
  }
  return escaped;
}

}  // namespace reprise
