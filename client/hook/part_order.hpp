// Makes hooks that run at once end one after the other, so that a replay reads from top to bottom.
#pragma once

#include <filesystem>

#include "client/hook/adapter.hpp"

namespace reprise {

/// Returns once the host has seen the hook of the part before end, or 1.5 s after `event`. It
/// leaves a note in `folder` for the hook of the next part.
void wait_for_earlier_part(const PartOfReplay& own, const HookEvent& event, const fs::path& folder);

}  // namespace reprise
