#include "client/connect/mcp_entry.hpp"

#include <algorithm>
#include <stdexcept>

#include "client/connect/json_text.hpp"
#include "client/connect/program.hpp"
#include "client/hook/host_settings.hpp"
#include "proto/text/lines.hpp"

namespace reprise {
namespace {

constexpr std::string_view servers_key = "mcpServers";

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

std::string with_server(const std::string& original, const json::object& entry) {
  const std::string text = trim(original).empty() ? "{}\n" : original;
  const JsonSpan root = locate_json(text);
  const JsonSpan* servers = root.find(servers_key);
  if (text[root.start] != '{' || (servers != nullptr && text[servers->start] != '{'))
    throw std::runtime_error(" expected an object with the MCP servers");
  if (servers == nullptr)
    return with_item(text, root, servers_key, json::object{{mcp_server_name, entry}});
  const json::value known = value_at(text, *servers);
  const json::value& own = member(known, mcp_server_name);
  if (has_users_mcp_entry(known) ||
      (member(own, "command") == entry.at("command") && member(own, "args") == entry.at("args")))
    return text;
  return own.is_null() ? with_item(text, *servers, mcp_server_name, entry)
                       : with_server(without_server(text), entry);
}

}  // namespace

json::object mcp_entry(std::string_view host) {
  return {{"command", hook_program().replace_filename("reprise").string()},
          {"args", json::array{"mcp", "--host", host}}};
}

bool is_own_mcp_entry(const json::value& entry) {
  const auto arguments = elements_of(member(entry, "args"));
  return text_of(member(entry, "command")).ends_with("/reprise") && arguments.size() == 3 &&
         arguments[0] == "mcp" && arguments[1] == "--host";
}

bool has_users_mcp_entry(const json::value& servers) {
  const bool has_name = servers.is_object() && servers.get_object().contains(mcp_server_name);
  return has_name ? !is_own_mcp_entry(member(servers, mcp_server_name))
                  : own_mcp_server(servers).has_value();
}

Rewriter json_mcp_rewriter(std::string_view host) {
  return {[host](const std::string& text) { return with_server(text, mcp_entry(host)); },
          without_server, "{}\n"};
}

}  // namespace reprise
