// Which skills the host's own settings allow, and when they make it compact.
#include <algorithm>
#include <map>
#include <ranges>

#include "base/os/system.hpp"
#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "client/hosts/claude-code/host.hpp"
#include "client/setup/host_settings.hpp"

namespace reprise::hosts::claude_code {
namespace {

struct AutoCompaction {
  bool is_on = true;
  std::optional<std::int64_t> window;

  void read(const json::value& settings, const Model& model) {
    if (const bool* said = member(settings, "autoCompactEnabled").if_bool()) is_on = *said;
    const std::string id = model.id.substr(0, model.id.find('['));
    for (const json::value* holder : {&settings, &member(settings, "modelSettings", id)}) {
      const json::value& said = member(*holder, "autoCompactWindow");
      if (!said.is_null())
        window = said.is_int64() ? std::optional(said.get_int64()) : std::nullopt;
    }
  }

  /// 0 if it never compacts, or if that cannot be told.
  [[nodiscard]] std::int64_t point(const Model& model, const Environment& variables) const {
    constexpr std::int64_t least_window = 100'000;
    constexpr std::int64_t for_summary = 20'000;
    constexpr std::int64_t margin = 13'000;
    const auto count = [&](const char* name) { return parse_count(variables(name).value_or("")); };
    const auto is_set = [&](const char* name) {
      return is_one_of(ascii_lower(variables(name).value_or("0")), "1 true yes on");
    };
    std::optional<std::int64_t> chosen = count("CLAUDE_CODE_AUTO_COMPACT_WINDOW");
    if (!chosen) chosen = window;
    // If no window is set, the model and the account decide, or it waits for the API to refuse.
    if (!chosen || !is_on || is_set("DISABLE_AUTO_COMPACT") || is_set("DISABLE_COMPACT")) return 0;
    const std::int64_t usable =
        std::min(model.window, std::max(least_window, *chosen)) - for_summary;
    const std::int64_t percent =
        std::min<std::int64_t>(100, count("CLAUDE_AUTOCOMPACT_PCT_OVERRIDE").value_or(100));
    return std::max<std::int64_t>(0, std::min(usable - margin, usable / 100 * percent));
  }
};

}  // namespace

fs::path managed_folder() {
  return is_macos ? "/Library/Application Support/ClaudeCode" : "/etc/claude-code";
}

std::vector<fs::path> settings_files(const fs::path& directory, const Environment& variables,
                                     const Files& files) {
  std::vector<fs::path> all{locate(profile.folder, variables) / "settings.json"};
  const fs::path root = nearest_with(files, directory, ".git");
  const std::vector<fs::path> folders = upwards(directory);
  for (const fs::path& folder : std::views::reverse(folders)) {
    if (!folder.native().starts_with(root.native())) continue;
    all.push_back(folder / ".claude/settings.json");
    all.push_back(folder / ".claude/settings.local.json");
  }
  const fs::path managed = managed_folder();
  all.push_back(managed / "managed-settings.json");
  for (const fs::path& file : files.list(managed / "managed-settings.d", ".json"))
    all.push_back(file);
  return all;
}

SkillPolicy policy(const fs::path& directory, const Model& model, const Environment& variables,
                   const Files& files) {
  // It runs no hook in a folder that the user has refused to trust.
  SkillPolicy found;
  AutoCompaction compaction;
  std::map<std::string, std::string> overrides;
  for (const fs::path& file : settings_files(directory, variables, files)) {
    const json::value settings = read_host_settings(files, file);
    compaction.read(settings, model);
    if (const json::object* named = member(settings, "skillOverrides").if_object()) {
      for (const auto& each : *named) overrides[each.key()] = text_of(each.value());
    }
    for (const json::value& each : elements_of(member(settings, "permissions", "deny"))) {
      const std::string_view rule = text_of(each);
      if (rule == "Skill") found.disabled.emplace_back("*");
      if (rule.starts_with("Skill("))
        found.disabled.emplace_back(rule.substr(6, rule.find_first_of(" )") - 6));
    }
  }
  for (const auto& [name, state] : overrides) {
    if (state == "off" || state == "user-invocable-only") found.disabled.push_back(name);
  }
  found.compacts_at = compaction.point(model, variables);
  return found;
}

}  // namespace reprise::hosts::claude_code
