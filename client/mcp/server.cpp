#include "client/mcp/server.hpp"

#include <algorithm>
#include <array>
#include <iostream>

#include "base/os/stdio.hpp"
#include "base/text/names.hpp"
#include "client/mcp/tools.hpp"
#include "proto/router.hpp"
#include "proto/version.hpp"

namespace reprise {
namespace {

/// Newest first. Tools work the same in all of them.
constexpr auto mcp_versions =
    std::to_array<std::string_view>({"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"});

json::value initialize(const json::value& params) {
  const std::string_view asked = text_of(member(params, "protocolVersion"));
  const bool known = std::ranges::find(mcp_versions, asked) != mcp_versions.end();
  return json::object{{"protocolVersion", known ? asked : mcp_versions.front()},
                      {"capabilities", json::object{{"tools", json::object()}}},
                      {"serverInfo", json::object{{"name", "reprise"}, {"version", version()}}},
                      {"instructions",
                       "get_available_skills finds instructions for a task, and use_skill loads "
                       "them. list_pins has the user's standing rules. recall finds what a "
                       "compaction has dropped."}};
}

json::value tool_result(const std::string& text, bool failed) {
  return json::object{{"content", json::array(1, json::object{{"type", "text"}, {"text", text}})},
                      {"isError", failed}};
}

json::value call_tool(McpTools& tools, const json::value& params) {
  try {
    return tool_result(tools.call(params), false);
  } catch (const RpcError& error) {
    if (error.code() == ErrorCode::method_not_found)
      throw RpcError(ErrorCode::invalid_params, error.what());
    return tool_result(with_suggestions(error.what(), error.suggestions()), true);
  } catch (const std::runtime_error& error) {
    return tool_result(error.what(), true);
  }
}

}  // namespace

void serve_mcp(std::string_view host, bool is_off) {
  McpTools tools;
  tools.meet(host);
  Router router;
  router.add("initialize", [&](const json::value& params) {
    tools.meet(text_of(member(params, "clientInfo", "name")));
    json::value answer = initialize(params);
    if (is_off) answer.as_object().erase("instructions");
    return answer;
  });
  router.add("ping", [](const json::value&) { return json::object(); });
  router.add("tools/list", [&](const json::value&) {
    return json::object{{"tools", is_off ? json::array() : McpTools::definitions()}};
  });
  router.add("tools/call", [&](const json::value& params) {
    return is_off ? tool_result("Reprise is turned off here.", true) : call_tool(tools, params);
  });

  Framer framer;
  std::array<char, 16384> buffer{};
  for (bool ended = false; !ended;) {
    const std::string_view bytes = read_some_input(buffer);
    framer.feed(bytes);
    ended = bytes.empty();
    if (ended) framer.finish();
    while (const std::optional<Frame> frame = framer.next()) {
      if (auto reply = router.respond(*frame))
        std::cout << framer.wrap(std::move(*reply)) << std::flush;
      if (frame->kind == Frame::Kind::bad_header) return;
    }
  }
}

}  // namespace reprise
