// Codex runs a hook only once the user has approved its exact definition. So these hold no version,
// and must not change from one release to the next.
#include <sha2.h>

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "client/connect/connector.hpp"
#include "client/connect/json_hooks.hpp"
#include "client/hook/host_settings.hpp"
#include "client/hosts/codex/host.hpp"
#include "proto/text/lines.hpp"

namespace reprise::hosts::codex {
namespace {

constexpr int timeout_s = 10;

fs::path settings_file() {
  return locate(profile.folder) / "hooks.json";
}

json::object hook_groups() {
  json::object groups;
  json::object handler = hook_handler(profile.name, timeout_s);
  for (const char* event : {"PreCompact", "PostCompact", "Stop", "SubagentStop"}) {
    groups[event] = json::object{{"hooks", json::array(1, handler)}};
  }
  groups["PreToolUse"] =
      json::object{{"matcher", mcp_tools_pattern}, {"hooks", json::array(1, handler)}};
  // Or the model gets a preview of anything over 10,000 bytes.
  handler["additionalContextLimit"] = 0;
  for (const char* event : {"SessionStart", "UserPromptSubmit", "PostToolUse"}) {
    groups[event] = json::object{{"hooks", json::array(1, handler)}};
  }
  return groups;
}

std::string snake_case(std::string_view event) {
  std::string name;
  for (const char letter : event) {
    if (letter >= 'A' && letter <= 'Z' && !name.empty()) name += '_';
    name += letter;
  }
  return ascii_lower(name);
}

/// What Codex stores when a hook is approved: a digest of its definition, with sorted keys.
std::string approval_of(const std::string& event, const json::value& group) {
  const json::value& handler = member(group, "hooks").at(0);
  json::object sorted;
  for (const char* key : {"additionalContextLimit", "async", "command", "timeout", "type"}) {
    if (!member(handler, key).is_null()) sorted[key] = member(handler, key);
    if (std::string_view(key) == "async" && !sorted.contains(key)) sorted[key] = false;
  }
  json::object definition{{"event_name", event}, {"hooks", json::array(1, sorted)}};
  if (member(group, "matcher").is_string()) definition["matcher"] = member(group, "matcher");
  const std::string text = serialize_json(definition);
  const std::vector<std::uint8_t> bytes(text.begin(), text.end());
  std::array<char, SHA256_DIGEST_STRING_LENGTH> hex{};
  return fmt::format("sha256:{}", SHA256Data(bytes.data(), bytes.size(), hex.data()));
}

bool is_approved(const json::value& states, const std::string& event, std::size_t place,
                 const json::value& group) {
  std::error_code error;
  return std::ranges::any_of(
      std::array{settings_file(), fs::canonical(locate(profile.folder), error) / "hooks.json"},
      [&](const fs::path& file) {
        const json::value& state =
            member(states, fmt::format("{}:{}:{}:0", file.string(), event, place));
        const std::string_view trusted = text_of(member(state, "trusted_hash"));
        return !trusted.empty() && member(state, "enabled") != false &&
               trusted == approval_of(event, group);
      });
}

std::vector<Obstacle> find_obstacles() {
  const json::value settings = read_host_settings(disk(), locate(profile.folder) / "config.toml");
  const json::value hooks = member(read_host_settings(disk(), settings_file()), "hooks");
  if (member(settings, "features", "hooks") == false)
    return {{"hooks are turned off", "Remove features.hooks from Codex's config.toml."}};
  std::vector<Obstacle> unreadable = unless_plain_json(settings_file(), ByteOrderMark::refused);
  if (!hooks.is_object() || !unreadable.empty()) return unreadable;
  int untrusted = 0;
  for (const auto& event : hooks.get_object()) {
    for (std::size_t place = 0; const json::value& group : elements_of(event.value())) {
      if (is_own_group(group) &&
          !is_approved(member(settings, "hooks", "state"), snake_case(event.key()), place, group))
        ++untrusted;
      ++place;
    }
  }
  if (untrusted == 0) return {};
  return {{fmt::format("{} of Reprise's hooks are not trusted, and Codex skips those", untrusted),
           "Start Codex, run /hooks, and approve them."}};
}

}  // namespace

constexpr Connector connector{
    .profile = &profile,
    .connect = [] { return adding(settings_file(), json_hooks_rewriter(hook_groups)); },
    .disconnect = [] { return removing(settings_file(), json_hooks_rewriter(hook_groups)); },
    .obstacles = find_obstacles,
    .program_in = program_in_hooks,
    .parting_note =
        "Codex knows a hook by its place. If any of yours came after Reprise's, approve it again "
        "in /hooks.",
    .mcp = mcp_place,
};

}  // namespace reprise::hosts::codex
