#include "client/hook/host_settings.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <sstream>

#include <boost/json/parse.hpp>

#include "client/hook/toml_parser.hpp"
#include "config/text_file.hpp"
#include "proto/paths.hpp"

namespace reprise {
namespace {

/// `directory` and each folder above it, nearest first.
std::vector<fs::path> upwards(const fs::path& directory) {
  std::vector<fs::path> folders{directory};
  while (folders.back().has_relative_path()) folders.push_back(folders.back().parent_path());
  return folders;
}

/// The nearest folder that has `name`, else `directory`.
fs::path nearest_with(const fs::path& directory, const char* name) {
  for (const fs::path& folder : upwards(directory)) {
    if (std::error_code error; fs::exists(folder / name, error)) return folder;
  }
  return directory;
}

/// Of the comment that `text` begins with. 0 if there is none, or it has no end.
std::size_t comment_size(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.size(), text.find('\n'));
  const std::size_t end = text.starts_with("/*") ? text.find("*/", 2) : std::string_view::npos;
  return end != std::string_view::npos ? end + 2 : 0;
}

}  // namespace

std::string with_blank_comments(std::string_view text) {
  std::string blanked(text);
  bool in_string = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '"') in_string = !in_string;
    if (in_string) {
      if (text[at] == '\\') ++at;
    } else if (const std::size_t size = comment_size(text.substr(at))) {
      std::ranges::replace_if(
          std::span(blanked).subspan(at, size),
          [](char letter) { return letter != '\n' && letter != '\r'; }, ' ');
      at += size - 1;
    }
  }
  return blanked;
}

json::value read_host_settings(const fs::path& file) {
  try {
    std::string text = read_text_file(file).text;
    if (file.extension() == ".toml") {
      std::ostringstream converted;
      converted << toml::json_formatter(toml::parse(text));
      text = std::move(converted).str();
    }
    json::parse_options options;
    options.allow_trailing_commas = true;
    return json::parse(with_blank_comments(text), {}, options);
  } catch (const std::runtime_error&) {
    return {};  // The host will say what is wrong with its own file.
  }
}

SkillPolicy claude_policy(const fs::path& directory) {
  // It runs no hook in a folder that the user has refused to trust.
  SkillPolicy policy;
  std::map<std::string, std::string> overrides;
  const fs::path project = nearest_with(directory, ".git") / ".claude";
  for (const fs::path& file : {claude_folder() / "settings.json", project / "settings.json",
                               project / "settings.local.json"}) {
    const json::value settings = read_host_settings(file);
    if (const json::object* named = member(settings, "skillOverrides").if_object()) {
      for (const auto& each : *named) overrides[each.key()] = text_of(each.value());
    }
    for (const json::value& each : elements_of(member(settings, "permissions", "deny"))) {
      const std::string_view rule = text_of(each);
      if (rule == "Skill") policy.disabled.emplace_back("*");
      if (rule.starts_with("Skill("))
        policy.disabled.emplace_back(rule.substr(6, rule.find_first_of(" )") - 6));
    }
  }
  for (const auto& [name, state] : overrides) {
    if (state == "off" || state == "user-invocable-only") policy.disabled.push_back(name);
  }
  return policy;
}

SkillPolicy codex_policy(const fs::path& directory) {
  SkillPolicy policy;
  const json::value settings = read_host_settings(codex_folder() / "config.toml");
  for (const json::value& skill : elements_of(member(settings, "skills", "config"))) {
    if (member(skill, "enabled") != false) continue;
    const fs::path path = text_of(member(skill, "path"));
    const fs::path folder = path.has_extension() ? path.parent_path() : path;
    policy.disabled.push_back(path.empty() ? std::string(text_of(member(skill, "name")))
                                           : folder.filename().string());
  }
  for (const fs::path& folder : {nearest_with(directory, ".git"), directory}) {
    const std::string_view level =
        text_of(member(settings, "projects", folder.native(), "trust_level"));
    if (!level.empty()) policy.trusted = level != "untrusted";
  }
  return policy;
}

SkillPolicy gemini_policy(const fs::path& directory) {
  SkillPolicy policy;
  const json::value rules = read_host_settings(folder_from_environment(
      "GEMINI_CLI_TRUSTED_FOLDERS_PATH", gemini_folder() / "trustedFolders.json"));
  for (const fs::path& folder : upwards(directory)) {
    const std::string_view rule = text_of(member(rules, folder.native()));
    if (rule.empty()) continue;
    policy.trusted = rule != "DO_NOT_TRUST";
    break;
  }
  const json::value users = read_host_settings(gemini_folder() / "settings.json");
  if (environment("GEMINI_CLI_TRUST_WORKSPACE") == "true" ||
      member(users, "security", "folderTrust", "enabled") == false) {
    policy.trusted = true;
  }
  const json::value projects =
      policy.trusted ? read_host_settings(directory / ".gemini/settings.json") : json::value();
  for (const json::value* settings : {&users, &projects}) {
    if (member(*settings, "skills", "enabled") == false) policy.disabled.emplace_back("*");
    for (const json::value& name : elements_of(member(*settings, "skills", "disabled"))) {
      policy.disabled.emplace_back(text_of(name));
    }
  }
  return policy;
}

}  // namespace reprise
