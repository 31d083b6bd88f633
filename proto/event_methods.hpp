// The two methods by which a client follows a host's record. docs/protocol.md has the rules.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <boost/describe.hpp>

#include "proto/events.hpp"
#include "proto/fact.hpp"
#include "proto/replay.hpp"

namespace reprise {

/// How far the session's record has been read. An unknown session is no error.
struct GetCursor {
  static constexpr std::string_view method = "session.cursor";
  using Params = SessionParams;
  struct Result {
    std::optional<json::value> cursor;
    std::optional<std::string> directory;  ///< Set if the session is known.
    std::int64_t epoch = 0;
    bool setup_complete = false;
    bool is_owed = false;  ///< An injection waits.
  };
};
BOOST_DESCRIBE_STRUCT(GetCursor::Result, (), (cursor, directory, epoch, setup_complete, is_owed))

/// What the answer to some events is to hold.
enum class Take : std::uint8_t {
  nothing,
  line,      ///< Only an announcement, if there is one.
  owed,      ///< As `session.pending`.
  context,   ///< As `session.context`.
  guidance,  ///< As `compaction.guidance`.
};
BOOST_DESCRIBE_ENUM(Take, nothing, line, owed, context, guidance)

/// Applies events and moves the cursor, in one transaction.
struct ReportEvents : FactMethod {
  static constexpr std::string_view method = "session.events";
  struct Params {
    SessionRef session;
    Events events;
    std::optional<json::value> from;  ///< With `to`: the stored cursor, which `to` replaces.
    std::optional<json::value> to;
    std::optional<Take> take;
    std::optional<bool> more;      ///< The record goes on after `to`.
    std::optional<bool> recorded;  ///< The host's record has, or will have, what a hook reports.
  };
  struct Result : Replay {
    /// Set if `from` was not the stored cursor. No event has then been applied.
    std::optional<GetCursor::Result> moved;
    std::optional<std::string> guidance;
  };
};
BOOST_DESCRIBE_STRUCT(ReportEvents::Params, (), (session, events, from, to, take, more, recorded))
BOOST_DESCRIBE_STRUCT(ReportEvents::Result, (Replay), (moved, guidance))

}  // namespace reprise
