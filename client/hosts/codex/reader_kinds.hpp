// The kinds of row that Codex is known to write.
#pragma once

#include <optional>
#include <string>

#include "proto/json.hpp"

namespace reprise::hosts::codex {

/// Nothing if the row is of a kind that is read, or knowingly passed over.
std::optional<std::string> unknown_kind_of(const json::value& row);

}  // namespace reprise::hosts::codex
