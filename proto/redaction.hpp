// Puts what a session did into the form in which it may be written to the disk: short, and with
// its credentials masked. The daemon and the spool both do so, and twice is the same as once.
#pragma once

#include "proto/activity.hpp"

namespace reprise {

/// With its fingerprint, and of its error only the lines that say why it failed.
Command redact_for_storage(Command command);

Subagent redact_for_storage(Subagent subagent);

/// With its fingerprint.
UserWords redact_for_storage(UserWords words);

/// Stands for a subagent's conclusion, since a part of one may lack its finding.
inline constexpr std::string_view too_long_mark = "[too long to keep]";

/// Stands in a message where its middle is left out.
inline constexpr std::string_view cut_mark =
    "\n[... cut here; `reprise recall` finds the whole message ...]\n";

}  // namespace reprise
