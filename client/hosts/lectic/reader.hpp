// Turns a Lectic conversation into events. It has no rows of its own, so it is split into some.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "client/hosts/lectic/conversation.hpp"
#include "proto/events.hpp"

namespace reprise::hosts::lectic {

/// The user names Lectic's tools. A call of any that runs a program is reported under this name.
inline constexpr std::string_view exec_tool = "exec";

enum class RowKind : std::uint8_t {
  message,     ///< The user's.
  said,        ///< By the model.
  attachment,  ///< What a hook or a directive has added.
  hook_reset,  ///< An attachment at which the context begins anew, as a hand-off's.
  call,
  result,      ///< It has the same text as its call.
  user_reset,  ///< The point at which a `:reset[]` takes effect. It has no text.
};

struct Row {
  RowKind kind = RowKind::said;
  std::string_view text;  ///< As it is in the file.
  /// For a message, its place among the passages. For a user's reset, the first row that it spares.
  std::size_t place = 0;
};

enum class LastAnswer : std::uint8_t { may_go_on, is_over };

/// It points into the text of the conversation.
class Rows {
 public:
  Rows(const Document& conversation, LastAnswer last);

  /// Adds the events of one row.
  void read(std::size_t index, Events& out) const;

  /// The events whose texts the context has now.
  [[nodiscard]] Events kept() const { return kept_between(first_in_context, all.size()); }

  /// The ids of the messages after the user's last reset.
  [[nodiscard]] std::vector<std::string> messages_in_force() const;

  std::vector<Row> all;
  std::size_t first_in_context = 0;
  std::size_t first_in_force = 0;  ///< After the user's last reset.
  std::int64_t user_resets = 0;    ///< That have taken effect.

 private:
  void split_block(const Passage& block);
  [[nodiscard]] Events kept_between(std::size_t from, std::size_t to) const;
};

/// Whether a row is the result of a call of Lectic's own skills tool, or that call.
bool activates_skill(const Row& row);

/// The skill in what that tool printed. It has no text if that is not there.
std::optional<event::Instructions> skill_printed(std::string_view output);

}  // namespace reprise::hosts::lectic
