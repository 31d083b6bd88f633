// An MCP server is not told which session calls it, but that session's hook sees the call first. So
// the hook claims the call, and the server asks who has.
#pragma once

#include <string_view>

#include "proto/fact.hpp"

namespace reprise {

struct ClaimCall : FactMethod {
  static constexpr std::string_view method = "session.claim";
  struct Params {
    SessionRef session;
    std::string claim;               ///< Stands for the tool and its arguments.
    std::optional<bool> release;     ///< The call is over, whether or not it reached the server.
    std::optional<std::string> key;  ///< The host's id of the call.
  };
  using Result = Receipt;
};
BOOST_DESCRIBE_STRUCT(ClaimCall::Params, (), (session, claim, release, key))

/// It uses the claim up.
struct FindClaimant {
  static constexpr std::string_view method = "session.claimant";
  struct Params {
    std::string claim;
    std::string directory;  ///< The server's.
    /// Ids that came with the call, of which one may be its key or its session's id.
    std::optional<std::vector<std::string>> hints;
  };
  struct Result {
    std::optional<SessionRef> session;
  };
};
BOOST_DESCRIBE_STRUCT(FindClaimant::Params, (), (claim, directory, hints))
BOOST_DESCRIBE_STRUCT(FindClaimant::Result, (), (session))

}  // namespace reprise
