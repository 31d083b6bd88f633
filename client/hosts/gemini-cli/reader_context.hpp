// What Gemini CLI's context holds: the messages of its transcript, after the edits to them.
#pragma once

#include <span>
#include <vector>

#include "client/transcript/reader.hpp"

namespace reprise::hosts::gemini_cli {

/// The messages in `range` that no later row in it has removed.
std::vector<json::value> messages_in(const RecordFile& record, ByteRange range);

/// The events whose texts these messages have.
Events kept_by(std::span<const json::value> messages);

}  // namespace reprise::hosts::gemini_cli
