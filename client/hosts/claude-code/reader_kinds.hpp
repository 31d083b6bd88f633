// The kinds of row that Claude Code is known to write.
#pragma once

#include <optional>
#include <string>

#include "proto/json.hpp"

namespace reprise::hosts::claude_code {

/// The kind of `row`, unless the reader reads that kind or has a reason to pass it over.
std::optional<std::string> unknown_kind_of(const json::value& row);

}  // namespace reprise::hosts::claude_code
