// The tools of `reprise mcp`.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "client/lib/client.hpp"
#include "client/recall/recall.hpp"

namespace reprise {

class McpTools {
 public:
  McpTools();

  /// Learns the host from the name that its MCP client gives, so that its trust applies.
  void meet(std::string_view client_name);

  /// As `tools/list` gives them.
  static json::array definitions();

  /// `request` is the parameters of `tools/call`.
  /// Throws RpcError `method_not_found` for an unknown tool, and any other error for the model.
  std::string call(const json::value& request);

 private:
  /// The session whose hook has claimed this call, else this server's own.
  SessionRef caller(const json::value& request);

  std::optional<SessionRef> claimant(const json::value& request);
  RecallScope recall_scope(const json::value& request);
  std::string recall_for(const json::value& request);
  std::string read_skill_file(const json::value& arguments);
  std::string list_skills(const json::value& arguments);
  std::string list_pins(const SessionRef& session);

  std::unique_ptr<Client> client_;
  std::string directory_;
  std::optional<std::string> host_;
  SessionRef own_;
};

}  // namespace reprise
