// Codex runs a hook only once the user has approved its exact definition. So these hold no version,
// and must not change from one release to the next.
#include <sha2.h>

#include <algorithm>
#include <array>
#include <ranges>

#include <fmt/core.h>

#include "base/text/lines.hpp"
#include "client/connect/connector.hpp"
#include "client/connect/json_hooks.hpp"
#include "client/hosts/codex/host.hpp"
#include "client/setup/host_settings.hpp"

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
  groups["PreToolUse"] = json::array{
      json::object{{"matcher", mcp_tools_pattern}, {"hooks", json::array(1, handler)}},
      json::object{{"matcher", "^(Bash|apply_patch)$"}, {"hooks", json::array(1, handler)}}};
  // Or the model gets a preview of anything over 10,000 bytes.
  handler["additionalContextLimit"] = 0;
  for (const char* event : {"SessionStart", "UserPromptSubmit", "PostToolUse", "SubagentStart"}) {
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

/// A later one wins. Those of a project count only once the user has trusted it.
std::vector<fs::path> configuration_files(const json::value& users) {
  const fs::path system = "/etc/codex";
  std::vector<fs::path> files{system / "config.toml", locate(profile.folder) / "config.toml"};
  const fs::path root = nearest_with(disk(), fs::current_path(), ".git");
  const std::vector<fs::path> folders = upwards(fs::current_path());
  bool is_trusted = false;
  for (const fs::path& folder : std::views::reverse(folders)) {
    if (!folder.native().starts_with(root.native())) continue;
    const json::value& level = member(users, "projects", folder.native(), "trust_level");
    if (level.is_string()) is_trusted = level == "trusted";
    if (is_trusted) files.push_back(folder / ".codex/config.toml");
  }
  files.push_back(system / "managed_config.toml");
  files.push_back(system / "requirements.toml");
  return files;
}

std::optional<Obstacle> what_turns_hooks_off(const json::value& users) {
  std::optional<Obstacle> found;
  for (const fs::path& file : configuration_files(users)) {
    const json::value settings = read_host_settings(disk(), file);
    for (const char* key : {"codex_hooks", "hooks"}) {
      const json::value& is_on = member(settings, "features", key);
      if (is_on == true) found.reset();
      if (is_on == false)
        found = {"hooks are turned off",
                 fmt::format("Remove features.{} from {}.", key, file.string())};
    }
    if (file.filename() == "requirements.toml" &&
        member(settings, "allow_managed_hooks_only") == true) {
      found = {"only managed hooks may run",
               fmt::format("Ask your administrator about allow_managed_hooks_only in {}.",
                           file.string())};
    }
  }
  return found;
}

std::vector<Obstacle> find_obstacles() {
  const json::value settings = read_host_settings(disk(), locate(profile.folder) / "config.toml");
  const json::value hooks = member(read_host_settings(disk(), settings_file()), "hooks");
  if (std::optional<Obstacle> off = what_turns_hooks_off(settings)) return {std::move(*off)};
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
    .connect =
        [] { return adding(settings_file(), json_hooks_rewriter(hook_groups, Approval::needed)); },
    .disconnect =
        [] {
          return removing(settings_file(), json_hooks_rewriter(hook_groups, Approval::needed));
        },
    .obstacles = find_obstacles,
    .program_in = program_in_hooks,
    .parting_note =
        "Codex knows a hook by its place. If any of yours came after Reprise's, approve it again "
        "in /hooks.",
    .mcp = mcp_place,
    .command_in = command_in_hooks,
};

}  // namespace reprise::hosts::codex
