// What a summarizer is told, so that it spends its words on what nothing else brings back.
#pragma once

#include <string>

#include "proto/replay.hpp"

namespace reprise {

/// `replay` is what a compaction would give now, and `users_own` is from the settings.
std::string guidance_for(const Replay& replay, const std::string& users_own);

}  // namespace reprise
