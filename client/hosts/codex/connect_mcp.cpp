// Puts `reprise mcp` into Codex's config.toml, as a table at its end.
#include <stdexcept>

#include <fmt/core.h>

#include "base/os/environment.hpp"
#include "base/text/lines.hpp"
#include "client/connect/connector.hpp"
#include "client/connect/mcp_entry.hpp"
#include "client/hosts/codex/host.hpp"
#include "config/text_file.hpp"
#include "config/toml_as_json.hpp"

namespace reprise::hosts::codex {
namespace {

constexpr std::string_view table_heading = "[mcp_servers.reprise]";

json::value settings_in(const std::string& text) {
  try {
    return parse_json(toml_as_json(decode_text(text).text));
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format(
        " cannot hold Reprise's MCP server, which --no-mcp leaves out: {}", error.what()));
  }
}

json::value servers_in(const std::string& text) {
  return member(settings_in(text), "mcp_servers");
}

/// All that Codex reads from `text` but Reprise's server.
json::value users_settings_in(const std::string& text) {
  json::value settings = settings_in(text);
  if (!member(settings, "mcp_servers").is_object()) return settings;
  json::object& servers = settings.at("mcp_servers").get_object();
  servers.erase(mcp_server_name);
  if (servers.empty()) settings.get_object().erase("mcp_servers");
  return settings;
}

/// With the line end before it, and with the tables that Codex has put below it, such as a tool's.
std::string without_table(const std::string& text) {
  if (text.find(table_heading) == std::string::npos ||
      !is_own_mcp_entry(member(servers_in(text), mcp_server_name)))
    return text;
  std::string rest;
  bool is_own = false;
  for (std::string_view lines = text; !lines.empty();) {
    const std::string_view whole = lines;
    const std::string_view line = trim(take_line(lines));
    if (line.starts_with('[')) {
      is_own = line.starts_with(table_heading) || line.starts_with("[mcp_servers.reprise.");
      if (is_own && rest.ends_with('\n'))
        rest.resize(rest.size() - (rest.ends_with("\r\n") ? 2 : 1));
    }
    if (is_own && !line.empty() && !line.starts_with('#')) continue;
    // The user's last line may have had no end of its own.
    if (!rest.empty() && !rest.ends_with('\n') && !line.empty()) rest += '\n';
    rest += whole.substr(0, whole.size() - lines.size());
  }
  // A line in a long string or in a list can look like a table's heading.
  if (users_settings_in(rest) != users_settings_in(text))
    throw std::runtime_error(fmt::format(" the table {} must be removed by hand", table_heading));
  return rest;
}

std::string with_table(const std::string& original) {
  const json::value servers = servers_in(original);
  const json::value& own = member(servers, mcp_server_name);
  const json::object entry = mcp_entry(profile.name, own);
  if (has_users_mcp_entry(servers) || member(own, "args") == entry.at("args")) return original;
  const char* end = original.find("\r\n") != std::string::npos ? "\r\n" : "\n";
  std::string text = without_table(original);
  // It hands a server only the variables that are named.
  text += fmt::format("{0}{2}{1}command = {3}{1}args = {4}{1}env_vars = {5}{1}",
                      text.empty() ? "" : end, end, table_heading,
                      serialize_json(entry.at("command")), serialize_json(entry.at("args")),
                      R"(["REPRISE", "REPRISE_SOCKET", "XDG_CONFIG_HOME"])");
  // This throws if the servers are in an inline table, to which nothing can be added.
  servers_in(text);
  return text;
}

}  // namespace

EntryPlace mcp_place() {
  return {locate(profile.folder) / "config.toml", {with_table, without_table}};
}

}  // namespace reprise::hosts::codex
