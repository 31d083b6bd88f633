// What a finished tool call says of the task. The three hosts' tool names do not clash.
#pragma once

#include <optional>

#include "proto/activity.hpp"
#include "proto/json.hpp"

namespace reprise {

/// From a hook's whole input. Nothing for a tool that is not followed. The session is left empty.
std::optional<ReportActivity::Params> activity_of(const json::value& input);

}  // namespace reprise
