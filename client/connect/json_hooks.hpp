// Settings of the form {"hooks": {"EVENT": [{"hooks": [HANDLER, ...]}, ...]}}.
#pragma once

#include <string>
#include <string_view>

#include "client/connect/connector.hpp"
#include "proto/json.hpp"

namespace reprise {

/// The tools of `reprise mcp` that need a session, under whatever name the server was given.
inline constexpr std::string_view mcp_tools_pattern = "^mcp.*_(use_skill|pin|unpin|list_pins)$";

/// The same with recall, for a host that lets a hook's definition change without a new approval.
inline constexpr std::string_view all_mcp_tools_pattern =
    "^mcp.*_(use_skill|pin|unpin|list_pins|recall)$";

/// Those, and the tools that the host's profile names.
std::string followed_tools_pattern(const HostProfile& profile);

/// The tools whose calls a pin may hold.
std::string guarded_tools_pattern(const HostProfile& profile);

/// A handler that runs `reprise-hook` with `arguments`.
json::object hook_handler(std::string_view arguments, int timeout);

bool is_own_handler(const json::value& handler);

/// Whether a group runs Reprise's hook and nothing else.
bool is_own_group(const json::value& group);

/// The command of one of Reprise's handlers in a file's text, and the program that it runs.
std::string command_in_hooks(const std::string& text);
std::string program_in_hooks(const std::string& text);

enum class ByteOrderMark : std::uint8_t { taken, refused };

/// For a host that takes no comments.
std::vector<Obstacle> unless_plain_json(const std::filesystem::path& file, ByteOrderMark mark);

/// Whether the host asks the user about each changed command. One that works then stays.
enum class Approval : std::uint8_t { none, needed };

/// `groups` makes an object with a group, or a list of them, for each event. A group that is there
/// already is not touched or moved, and new ones go last: a host may know an approved hook by its
/// place.
Rewriter json_hooks_rewriter(json::object (*groups)(), Approval approval = Approval::none);

}  // namespace reprise
