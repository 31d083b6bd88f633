// Reads a Lectic file: a YAML header, then the user's text between `:::Name` blocks. In a block,
// hook output and tool calls are XML whose content has `┆` before each line and `│` after each `<`.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace reprise::hosts::lectic {

inline constexpr std::size_t largest_conversation = std::size_t{256} << 20U;

/// One of the user's messages, or one block of an interlocutor's.
struct Passage {
  std::string_view text;
  bool by_user = false;
  bool is_own = false;         ///< The block is that of the session's interlocutor.
  bool answers_reset = false;  ///< Once more follows, the context begins at this block.
};

/// The views point into the text that was read.
struct Document {
  std::string_view header;
  /// From the last reset on: what the model is sent.
  std::string_view context;
  /// The last block, if nothing follows it: the answer that is being written.
  std::string_view answer;
  /// The header and the first message, which stay the same as the conversation grows.
  std::string_view opening;
  /// The last `LECTIC:session` header that Reprise printed.
  std::optional<std::string> session;
  /// The answer began with Reprise's request for a summary.
  bool summary_requested = false;
  std::vector<Passage> passages;
};

/// One pass. A reset that a hook made in another interlocutor's block does not count. With no
/// `interlocutor`, each one's does.
Document read_conversation(std::string_view text, std::string_view interlocutor);

/// What stands between `before` and the next `after`.
std::optional<std::string_view> between(std::string_view text, std::string_view before,
                                        std::string_view after);

/// Without Lectic's escapes, as the model reads it.
std::string unescaped(std::string_view part);

}  // namespace reprise::hosts::lectic
