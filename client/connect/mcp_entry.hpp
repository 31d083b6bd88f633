// The entry that `reprise connect` adds to a host's MCP servers.
#pragma once

#include <string_view>

#include "client/connect/edit.hpp"
#include "proto/json.hpp"

namespace reprise {

inline constexpr std::string_view mcp_server_name = "reprise";

/// Its `command` and `args`. `written` is the entry that is there, or null.
json::object mcp_entry(std::string_view host, const json::value& written);

/// Whether some installation of Reprise wrote it. One that the user wrote is never changed.
bool is_own_mcp_entry(const json::value& entry);

/// Whether `servers` leave no place or no need for an entry that `connect` writes.
bool has_users_mcp_entry(const json::value& servers);

/// For settings of the form {"mcpServers": {"NAME": ENTRY}}.
Rewriter json_mcp_rewriter(std::string_view host);

}  // namespace reprise
