// What recall searches: the events of a host's record that have a text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "proto/events.hpp"

namespace reprise {

enum class Speaker : std::uint8_t { user, model, tool_call, tool_result };
BOOST_DESCRIBE_ENUM(Speaker, user, model, tool_call, tool_result)

/// One thing that the model was given, or wrote.
struct Entry {
  Speaker speaker = Speaker::user;
  std::string text;
  std::optional<Timestamp> at;
  std::optional<std::string> fingerprint;  ///< Of a prompt, as in UserWords.
  bool begins_turn = true;                 ///< If it is the user's.
};

/// Nothing if the event has no text that the model saw or wrote.
std::optional<Entry> entry_of(Event event);

}  // namespace reprise
