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

struct WordsView {
  std::span<const std::string> held;  ///< The fingerprints of the messages that the host has kept.
  bool host_drops_answers = false;    ///< As in HostProfile.
  std::int64_t tokens = 0;
  std::int64_t spare_tokens = 0;  ///< It takes up to so many before it leaves a message out.
};

/// The opening request and the latest turn always come, if need be cut to a few lines. If the
/// others do not fit, filler and finished chores go first, and then the oldest.
WordsText write_words(const Words& words, const WordsView& view);

std::optional<Injection> approved_plan(const Message& plan);

/// "1 message", "2 messages"
std::string counted_messages(std::int64_t count);

}  // namespace reprise
