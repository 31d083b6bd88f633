// The `continuation.*` methods, by which a new session takes over another's work.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "proto/fact.hpp"
#include "proto/replay.hpp"

namespace reprise {

/// One that waits. A project has at most one without a ticket.
struct Continuation {
  std::string host;  ///< These two are the session whose work it is.
  std::string id;
  std::string project;
  std::optional<std::string> to;  ///< The only host that may take it.
  Timestamp lapses = 0;
  std::optional<std::string> ticket;  ///< Only the session that shows it takes the work.
};
BOOST_DESCRIBE_STRUCT(Continuation, (), (host, id, project, to, lapses, ticket))

struct OfferContinuation {
  static constexpr std::string_view method = "continuation.offer";
  struct Params {
    SessionRef session;
    std::optional<std::string> to;
    std::optional<bool> with_ticket;
  };
  using Result = Continuation;
};
BOOST_DESCRIBE_STRUCT(OfferContinuation::Params, (), (session, to, with_ticket))

struct CancelContinuation {
  static constexpr std::string_view method = "continuation.cancel";
  struct Params {
    std::string directory;
  };
  struct Result {
    std::optional<Continuation> cancelled;
  };
};
BOOST_DESCRIBE_STRUCT(CancelContinuation::Params, (), (directory))
BOOST_DESCRIBE_STRUCT(CancelContinuation::Result, (), (cancelled))

struct ListContinuations {
  static constexpr std::string_view method = "continuation.list";
  using Params = Nothing;
  struct Result {
    std::vector<Continuation> continuations;
  };
};
BOOST_DESCRIBE_STRUCT(ListContinuations::Result, (), (continuations))

/// What an agent that Reprise does not serve would need to be told.
struct PreviewContinuation {
  static constexpr std::string_view method = "continuation.preview";
  using Params = SessionParams;
  using Result = Replay;
};

}  // namespace reprise
