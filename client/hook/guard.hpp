// Holds a tool call that one of the pins is about. It never allows one: that is the host's to do.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/hook/adapter.hpp"
#include "config/rules.hpp"

namespace reprise {

struct Hold {
  std::string reason;               ///< For the model.
  std::optional<std::string> line;  ///< For the user.
};

/// A rule that blocks holds the call whatever the daemon says. `digest` is as in `session.hold`.
std::optional<Hold> hold_by(std::vector<Rule> rules, Daemon& daemon, const SessionRef& session,
                            const std::optional<std::string>& digest);

/// Stands for a call, so that a repeat of it is known.
std::string digest_of_call(const json::value& arguments);

/// The event by which a plugin asks about a call. Its input has `session`, `tool` and `arguments`,
/// and its output has `reason` and `line?` if the call is held.
inline constexpr std::string_view guard_event = "Guard";
Output guard_for_plugin(const Hook& hook);

}  // namespace reprise
