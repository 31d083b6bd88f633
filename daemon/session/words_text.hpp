// The `<user-words>` block: which of the user's messages come back, and how much of each.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "daemon/session/words.hpp"
#include "proto/replay.hpp"

namespace reprise {

/// Among the fingerprints that a host holds, it stands for all messages.
inline constexpr std::string_view every_message = "*";

struct WordsText {
  std::optional<Injection> injection;  ///< Its name counts the messages in it.
  std::int64_t cut = 0;
  std::int64_t left_out = 0;
  std::int64_t held = 0;  ///< By the host.
};

/// The opening request and the latest turn always come, if need be cut to a few lines. The others
/// come as far as `most_tokens` allow, the shortest first. `held` has the fingerprints of those
/// that the host has kept.
WordsText write_words(const Words& words, std::span<const std::string> held,
                      std::int64_t most_tokens);

/// "1 message", "2 messages"
std::string counted_messages(std::int64_t count);

}  // namespace reprise
