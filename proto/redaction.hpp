// Puts what a session did into the form in which it may be written to the disk: short, and with
// its credentials masked. The daemon and the spool both do so, and twice is the same as once.
#pragma once

#include <optional>
#include <string_view>

#include "proto/activity.hpp"
#include "proto/json.hpp"

namespace reprise {

/// Masks every text in a fact's parameters, but for the few that a handler must first cut, take a
/// fingerprint of or compare with a file: what is kept of those is masked then. Nothing if that
/// changes nothing.
std::optional<json::value> with_texts_masked(std::string_view method, const json::value& params);

/// With its fingerprint, and of its error only the lines that say why it failed.
Command redact_for_storage(Command command);

Subagent redact_for_storage(Subagent subagent);

std::string message_for_storage(std::string_view text);

/// With its fingerprint. A request to pin stays as it is, until it has been obeyed or refused.
UserWords redact_for_storage(UserWords words);

/// Stands for a subagent's conclusion, since a part of one may lack its finding.
inline constexpr std::string_view too_long_mark = "[too long to keep]";

/// Stands in a message where its middle is left out.
inline constexpr std::string_view cut_mark =
    "\n[... cut here; `reprise recall` finds the whole message ...]\n";

/// The model's answer, or a goal: masked, and without its middle if it is long.
std::string answer_for_storage(std::string_view text);

/// What a session is called whose opening request is `text`: its start, masked and on one line.
std::string request_title(std::string_view text);

/// The same for a text that is masked already.
std::string stored_title(std::string_view text);

}  // namespace reprise
