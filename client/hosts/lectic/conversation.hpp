// Reads a Lectic file: a YAML header, then the user's text between `:::Name` blocks. In a block,
// hook output and tool calls are XML whose content has `┆` before each line and `│` after each `<`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "proto/session_facts.hpp"

namespace reprise::hosts::lectic {

inline constexpr std::size_t largest_conversation = std::size_t{256} << 20U;

struct Activation {
  std::string call;  ///< The tool call's id.
  ContextItem skill;
};

/// One of the user's messages, or one block of an interlocutor's.
struct Passage {
  bool by_user = false;
  std::string_view text;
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
  /// The user's `:reset[]` directives, with one in the last message, which takes effect next time.
  std::int64_t user_resets = 0;
  bool reset_is_next = false;
  /// The answer began with Reprise's request for a summary.
  bool summary_requested = false;
  std::vector<Passage> passages;
  /// The first of them after the user's last `:reset[]` that has taken effect.
  std::size_t first_in_force = 0;
};

/// One pass. A reset that a hook made in another interlocutor's block does not count.
Document read_conversation(std::string_view text, std::string_view interlocutor);

/// Removes the first tool call from `part`, and returns it without its tags' names.
std::optional<std::string_view> take_tool_call(std::string_view& part);

/// What stands between `before` and the next `after`.
std::optional<std::string_view> between(std::string_view text, std::string_view before,
                                        std::string_view after);

/// The skill in what Lectic's own skills tool printed. It has no text if that is not there.
std::optional<ContextItem> skill_printed(std::string_view output);

/// The skills that Lectic's own skills tool activated in `part` of a conversation.
std::vector<Activation> activated_skills(std::string_view part);

/// The catalog, bootstrap and skills that `part` holds.
std::vector<ContextItem> items_in(std::string_view part);

/// Without Lectic's escapes, as the model reads it.
std::string unescaped(std::string_view part);

}  // namespace reprise::hosts::lectic
