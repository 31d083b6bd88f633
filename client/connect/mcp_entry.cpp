#include "client/connect/mcp_entry.hpp"

#include <algorithm>
#include <stdexcept>

#include <fmt/core.h>

#include "base/text/lines.hpp"
#include "client/connect/json_text.hpp"
#include "client/connect/program.hpp"
#include "client/setup/command.hpp"
#include "client/setup/host_settings.hpp"

namespace reprise {
namespace {

constexpr std::string_view servers_key = "mcpServers";

/// A host warns of a server that does not start. So where Reprise is not installed, the shell
/// answers each request as a server without tools would.
constexpr std::string_view stand_in =
    R"sh(while read -r line; do echo "$line" | sed -n 's/.*"id": *\([^,}]*\).*/{"jsonrpc":"2.0",)sh"
    R"sh("id":\1,"result":{"protocolVersion":"2024-11-05","capabilities":{},"tools":[],)sh"
    R"sh("serverInfo":{"name":"reprise","version":"0"}}}/p'; done)sh";

std::string_view script_of(const json::value& entry) {
  const auto arguments = elements_of(member(entry, "args"));
  return arguments.size() == 2 ? text_of(arguments[1]) : "";
}

std::string without_server(const std::string& text) {
  if (trim(text).empty()) return text;
  const JsonSpan root = locate_json(text);
  const JsonSpan* servers = root.find(servers_key);
  const JsonSpan* entry = servers != nullptr ? servers->find(mcp_server_name) : nullptr;
  if (entry == nullptr || !is_own_mcp_entry(value_at(text, *entry))) return text;
  // A key that is written twice hides the earlier one, which must not come into force.
  const bool is_only_for_it = holds_only(text, *servers, *entry) &&
                              std::ranges::count(root.children, servers_key, &JsonSpan::key) == 1;
  return is_only_for_it ? without_item(text, root, *servers) : without_item(text, *servers, *entry);
}

std::string with_server(const std::string& original, std::string_view host) {
  std::string text = trim(original).empty() ? "{}\n" : original;
  const JsonSpan root = locate_json(text);
  const JsonSpan* servers = root.find(servers_key);
  if (text[root.start] != '{' || (servers != nullptr && text[servers->start] != '{'))
    throw std::runtime_error(" expected an object with the MCP servers");
  if (servers == nullptr)
    return with_item(text, root, servers_key,
                     json::object{{mcp_server_name, mcp_entry(host, nullptr)}});
  const json::value known = value_at(text, *servers);
  const json::value& own = member(known, mcp_server_name);
  const json::object entry = mcp_entry(host, own);
  if (has_users_mcp_entry(known) || member(own, "args") == entry.at("args")) return text;
  return own.is_null() ? with_item(text, *servers, mcp_server_name, entry)
                       : with_server(without_server(text), host);
}

}  // namespace

json::object mcp_entry(std::string_view host, const json::value& written) {
  const auto [search_path, word] =
      Invocation(program_to_write("reprise", program_in_command(script_of(written), "reprise")));
  const std::string script = fmt::format(
      "{0}command -v {1} >/dev/null && exec {1} mcp --host {2}; {3}",
      search_path.empty() ? "" : fmt::format("PATH=\"{}\"; ", search_path), word, host, stand_in);
  return {{"command", "/bin/sh"}, {"args", json::array{"-c", script}}};
}

bool is_own_mcp_entry(const json::value& entry) {
  return member(entry, "command") == "/bin/sh" && script_of(entry).ends_with(stand_in);
}

bool has_users_mcp_entry(const json::value& servers) {
  const bool has_name = servers.is_object() && servers.get_object().contains(mcp_server_name);
  return has_name ? !is_own_mcp_entry(member(servers, mcp_server_name))
                  : own_mcp_server(servers).has_value();
}

Rewriter json_mcp_rewriter(std::string_view host) {
  return {[host](const std::string& text) { return with_server(text, host); }, without_server,
          "{}\n"};
}

}  // namespace reprise
