// What the codec cannot see in a parameter's type. Each check throws an RpcError that names
// `field`.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "proto/error.hpp"
#include "proto/fact.hpp"

namespace reprise {

RpcError bad_field(std::string_view field, std::string_view cause);

RpcError unknown_session(const SessionRef& ref);

/// An id, a key or a name: not empty, and of a sane length.
void check_identifier(std::string_view field, const std::optional<std::string>& text);

/// A list for each of whose items the daemon looks at a file or searches a text.
void check_length(std::string_view field, std::size_t items);

/// Returns the directory without `.`, `..` and a last slash.
std::string checked_directory(std::string_view field, const std::string& directory);

void check_session(const SessionRef& ref);

}  // namespace reprise
