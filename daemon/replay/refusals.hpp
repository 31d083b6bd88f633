// The errors that several parts of the daemon answer with.
#pragma once

#include <string>
#include <string_view>

#include "daemon/store/sessions.hpp"
#include "proto/error.hpp"
#include "proto/fact.hpp"

namespace reprise {

RpcError bad_field(std::string_view field, std::string_view cause);

RpcError unknown_session(const SessionRef& ref);

/// Throws `unknown_session`.
Session require_session(Database& db, const SessionRef& ref);

/// The directory without `.`, `..` and a last slash. Throws unless it is absolute.
std::string normal_directory(std::string_view field, const std::string& directory);

}  // namespace reprise
