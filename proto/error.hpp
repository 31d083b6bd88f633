#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace reprise {

/// JSON-RPC's own codes, then Reprise's.
enum class ErrorCode : std::int16_t {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  internal_error = -32603,
  unknown_session = -32001,
  unknown_skill = -32002,
  over_limit = -32003,
  handoff_refused = -32004,
  storage_failed = -32005,
  outdated = -32006,    ///< The daemon is older than the client, and is stopping for a newer one.
  turned_off = -32007,  ///< The settings keep Reprise out of the session's folder.
};

/// A refusal. The daemon's handlers throw it, and the client library throws it again on its side.
/// A refused call has changed nothing.
class RpcError : public std::runtime_error {
 public:
  RpcError(ErrorCode code, const std::string& message, std::vector<std::string> suggestions = {})
      : std::runtime_error(message), code_(code), suggestions_(std::move(suggestions)) {}

  [[nodiscard]] ErrorCode code() const { return code_; }

  /// Names close to the one that was not found.
  [[nodiscard]] const std::vector<std::string>& suggestions() const { return suggestions_; }

 private:
  ErrorCode code_;
  std::vector<std::string> suggestions_;
};

}  // namespace reprise
