// Reads a host's own settings.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "base/os/environment.hpp"
#include "client/transcript/files.hpp"
#include "proto/json.hpp"

namespace reprise {

/// JSON with spaces in place of its comments, so that each value and each line stays where it was.
/// Boost.JSON 1.81 can skip comments, but reads on past one that ends in two stars and a slash.
std::string with_blank_comments(std::string_view text);

/// A JSON file, which may have comments, or a TOML file as JSON. Null if it is missing or unusable.
json::value read_host_settings(const Files& files, const fs::path& file);

struct SkillPolicy {
  std::vector<std::string> disabled;
  bool trusted = true;  ///< False only if the user has told the host not to trust the directory.
  /// These two are as in SessionRef.
  std::optional<std::string> recall_tool;
  std::optional<std::int64_t> compacts_at;
};

/// The name of the entry that runs `reprise mcp` among a host's MCP `servers`, unless it is off.
std::optional<std::string> own_mcp_server(const json::value& servers);

/// The nearest folder from `directory` upwards that has `name`, else `directory`.
fs::path nearest_with(const Files& files, const fs::path& directory, const char* name);

}  // namespace reprise
