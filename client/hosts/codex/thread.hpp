// What the rows of Codex's transcript say of the thread of the work.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/hook/findings.hpp"
#include "proto/json.hpp"

namespace reprise::hosts::codex {

/// What must be remembered from one hook to the next.
struct ThreadBookmark {
  std::optional<std::string> turn;  ///< Of the last prompt.
  std::vector<Command> started;     ///< Masked commands whose first output has not been read yet.
};
BOOST_DESCRIBE_STRUCT(ThreadBookmark, (), (turn, started))

/// What the user typed, if `row` has that. Other messages in the user's role have no such row.
std::optional<std::string> prompt_in(const json::value& row);

/// Adds that, and what `row` says of turns, commands, jobs and subagents.
void read_thread(const json::value& row, ThreadBookmark& mark, Findings& findings);

}  // namespace reprise::hosts::codex
