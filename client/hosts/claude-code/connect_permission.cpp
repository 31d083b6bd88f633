// Puts the rule for `recall` among those that Claude Code allows.
#include <algorithm>
#include <stdexcept>

#include "base/text/lines.hpp"
#include "client/connect/json_hooks.hpp"
#include "client/connect/json_text.hpp"
#include "client/hosts/claude-code/host.hpp"

namespace reprise::hosts::claude_code {
namespace {

constexpr const char* recall_rule = "mcp__reprise__recall";

std::string with_recall_rule(const std::string& original) {
  std::string text = trim(original).empty() ? "{}\n" : original;
  const JsonSpan root = locate_json(text);
  const JsonSpan* permissions = root.find("permissions");
  const JsonSpan* allowed = permissions != nullptr ? permissions->find("allow") : nullptr;
  if (text[root.start] != '{' || (permissions != nullptr && text[permissions->start] != '{') ||
      (allowed != nullptr && text[allowed->start] != '['))
    throw std::runtime_error(" expected a list in permissions.allow");
  const json::array only(1, json::value(recall_rule));
  if (permissions == nullptr)
    return with_item(text, root, "permissions", json::object{{"allow", only}});
  if (allowed == nullptr) return with_item(text, *permissions, "allow", only);
  const bool is_allowed = std::ranges::any_of(allowed->children, [&](const JsonSpan& each) {
    const json::value rule = value_at(text, each);
    return text_of(rule) == recall_rule || rule == "mcp__reprise" || rule == "mcp__reprise__*";
  });
  return is_allowed ? text : with_item(text, *allowed, "", recall_rule);
}

/// A rule that was there before Reprise's hooks is the user's, and stays.
std::string without_recall_rule(const std::string& text) {
  if (text.find(recall_rule) == std::string::npos || command_in_hooks(text).empty()) return text;
  const std::string original = read_if_present(backup_of(settings_file())).value_or("");
  const JsonSpan root = locate_json(text);
  const JsonSpan* permissions = root.find("permissions");
  const JsonSpan* allowed = permissions != nullptr ? permissions->find("allow") : nullptr;
  if (allowed == nullptr || original.find(recall_rule) != std::string::npos) return text;
  const auto is_added = [&](const char* key) { return original.find(key) == std::string::npos; };
  for (const JsonSpan& each : allowed->children) {
    if (text_of(value_at(text, each)) != recall_rule) continue;
    if (!holds_only(text, *allowed, each) || !is_added("\"allow\""))
      return without_item(text, *allowed, each);
    return holds_only(text, *permissions, *allowed) && is_added("\"permissions\"")
               ? without_item(text, root, *permissions)
               : without_item(text, *permissions, *allowed);
  }
  return text;
}

}  // namespace

EntryPlace recall_permission() {
  return {settings_file(), {with_recall_rule, without_recall_rule, "{}\n"}};
}

}  // namespace reprise::hosts::claude_code
