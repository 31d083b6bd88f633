// What Gemini CLI's context holds: the messages of its transcript, after the edits to them.
#pragma once

#include <span>
#include <vector>

#include "client/transcript/reader.hpp"

namespace reprise::hosts::gemini_cli {

/// The messages in `range` that no later row in it has removed.
std::vector<json::value> messages_in(const RecordFile& record, ByteRange range);

/// Whether the history that the host writes after `old` has the same messages, and differs at most
/// in the text of their results.
bool repeats_history(const RecordFile& record, ByteRange old);

/// The events whose texts these messages have.
Events kept_by(std::span<const json::value> messages);

}  // namespace reprise::hosts::gemini_cli
