// The tools of `reprise mcp`.
#pragma once

#include <string>
#include <string_view>

#include "client/lib/client.hpp"

namespace reprise {

class McpTools {
 public:
  explicit McpTools(Client& client);

  /// As `tools/list` gives them.
  static json::array definitions();

  /// Throws RpcError `method_not_found` for an unknown tool, and any other error for the model.
  std::string call(std::string_view tool, const json::value& arguments);

 private:
  /// The session whose hook has claimed this call, else this server's own.
  SessionRef caller(std::string_view tool, const json::value& arguments);

  std::string list_skills(const json::value& arguments);
  std::string list_pins(const SessionRef& session);

  Client& client_;
  std::string directory_;
  SessionRef own_;
};

}  // namespace reprise
