// Takes out of a session whatever holds a text that the user wants gone.
#pragma once

#include <string>
#include <string_view>

#include "daemon/session/work.hpp"
#include "proto/json.hpp"
#include "proto/session_facts.hpp"

namespace reprise {

bool any_string_holds(const json::value& value, std::string_view matching);

/// These two add to the counts in `tally`, and to its texts if it has a list. The user's pins stay,
/// and skills' bodies are left to `without_mentions`.
Work withdraw(Work work, std::string_view matching, WithdrawText::Result& tally);
Task withdraw(Task task, std::string_view matching, WithdrawText::Result& tally);

/// With a mark in place of each occurrence, for a text whose other lines are instructions.
std::string without_mentions(std::string text, std::string_view matching);

/// A payload or a summary without its entries that hold the text. An entry is one of the user's
/// messages, or a line with the indented ones below it.
std::string without_entries(std::string_view text, std::string_view matching);

}  // namespace reprise
