// What a hook and the MCP server both know a call by. See proto/claim_methods.hpp.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "base/text/digest.hpp"
#include "proto/json.hpp"

namespace reprise {

/// Nothing for a tool that needs no session. `tool` may have a host's prefix, as
/// `mcp__reprise__pin`.
inline std::optional<std::string> mcp_claim(std::string_view tool, const json::value& arguments) {
  for (const std::string_view own :
       std::array{"use_skill", "list_pins", "unpin", "pin", "recall"}) {
    if (tool != own && !(tool.starts_with("mcp") && tool.ends_with(std::string("_").append(own))))
      continue;
    std::string identity;
    for (const char* key : {"skill", "name", "text"})
      identity.append(text_of(member(arguments, key))).append("\n");
    for (const char* key : {"query", "around"}) identity.append(text_of(member(arguments, key)));
    return std::string(own) + ":" + std::to_string(digest(identity));
  }
  return std::nullopt;
}

}  // namespace reprise
