// How the user's messages change a session's work.
#pragma once

#include <span>
#include <vector>

#include "config/settings.hpp"
#include "daemon/session/transitions.hpp"

namespace reprise {

/// Adds the `messages` that are news. One that begins with "pin:" or "unpin:" changes the session's
/// pins instead, if it can, and leaves a notice that says so; `wider_pins` are the project's and
/// the global ones.
SessionState add_user_messages(SessionState state, std::vector<Message> messages,
                               const Settings& settings, std::span<const Pin> wider_pins);

/// The host's record has exactly these `messages`, so any other has been edited away.
Work keep_only(Work work, std::span<const Message> messages);

}  // namespace reprise
