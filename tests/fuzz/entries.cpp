// The input's first line is the name of one of the `kinds` below. The rest is a host's file, to
// which `reprise connect` adds an entry beside the hooks.
#include <algorithm>
#include <array>
#include <optional>
#include <stdexcept>
#include <string>

#include "base/text/lines.hpp"
#include "client/connect/connector.hpp"
#include "client/connect/json_text.hpp"
#include "client/connect/mcp_entry.hpp"
#include "client/connect/status_line.hpp"
#include "client/hosts/codex/host.hpp"
#include "config/text_file.hpp"
#include "config/toml_as_json.hpp"
#include "tests/fuzz/checks.hpp"
#include "tests/fuzz/home.hpp"
#include "tests/fuzz/targets.hpp"

namespace reprise::fuzz {
namespace {

json::value json_settings(const std::string& text) {
  return trim(text).empty() ? json::object() : value_at(text, locate_json(text));
}

json::value toml_settings(const std::string& text) {
  return parse_json(toml_as_json(decode_text(text).text));
}

struct EntryKind {
  std::string_view name;
  Rewriter (*rewriter)();
  json::value (*settings_in)(const std::string&);
  std::string_view key;  ///< Of the one setting that may change.
};

constexpr std::array kinds{
    EntryKind{"mcp.json", [] { return json_mcp_rewriter("any"); }, json_settings, "mcpServers"},
    EntryKind{"mcp.toml", [] { return hosts::codex::mcp_place().rewriter; }, toml_settings,
              "mcp_servers"},
    EntryKind{"status.json", json_status_line_rewriter, json_settings, "statusLine"}};

/// What a host reads from `text`, without Reprise's entry.
json::value users_settings(const EntryKind& kind, const std::string& text) {
  json::value settings = kind.settings_in(text);
  json::value* changed =
      settings.is_object() ? settings.get_object().if_contains(kind.key) : nullptr;
  if (changed == nullptr || !changed->is_object()) return settings;
  if (is_own_mcp_entry(member(*changed, mcp_server_name)))
    changed->get_object().erase(mcp_server_name);
  if (changed->get_object().empty() ||
      text_of(member(*changed, "command")).find(" statusline") != std::string_view::npos)
    settings.get_object().erase(kind.key);
  return settings;
}

std::optional<std::string> unless_refused(const decltype(Rewriter::add)& rewrite,
                                          const std::string& text) {
  try {
    return rewrite(text);
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

}  // namespace

void entries(std::string_view input) {
  const auto* kind = std::ranges::find(kinds, take_line(input), &EntryKind::name);
  if (kind == kinds.end()) return;
  const Home home;
  const Rewriter rewriter = kind->rewriter();
  const std::string original(input);
  const std::optional<std::string> added = unless_refused(rewriter.add, original);
  if (!added) return;
  const json::value users = users_settings(*kind, original);
  require(users_settings(*kind, *added) == users, "adding keeps the user's settings", *added);
  require(rewriter.add(*added) == *added, "adding twice is the same as once", *added);
  const std::optional<std::string> removed = unless_refused(rewriter.remove, *added);
  if (!removed) {
    require(original.find("[mcp_servers.reprise") != std::string::npos,
            "only a heading of the user's keeps the entry from being removed", *added);
    return;
  }
  require(users_settings(*kind, *removed) == users, "removing keeps the user's settings", *removed);
  if (rewriter.remove(original) == original)
    require(rewriter.remove(*removed) == *removed, "removing leaves no entry", *removed);
}

}  // namespace reprise::fuzz
