// A user's own BeforeModel hook may redact the text of a request, but the transcript keeps the
// original. What such a hook has taken out must not come back through Reprise.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "client/hosts/gemini-cli/host.hpp"
#include "proto/events.hpp"

namespace reprise::hosts::gemini_cli {

/// The text that a request has for a `recorded` message. Nothing if it lacks that text, unless the
/// message `is_last` and so can be found all the same.
std::optional<std::string> text_as_sent(std::span<const json::value> request,
                                        const std::string& recorded, bool is_last);

/// What is known of a message in the user's role.
struct MessageTexts {
  const std::string& recorded;
  std::optional<std::string> sent;  ///< As the model got it, if that is known.
  UserHooks hooks = UserHooks::none;
};

/// Changes one of a message's events, so that it has no text that the model may not have got.
void redact(Event& event, const MessageTexts& message);

}  // namespace reprise::hosts::gemini_cli
