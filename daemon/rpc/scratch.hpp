// The daemon's work on a database in memory: for `reprise audit`, and for a hook that needs the
// pins while the daemon is frozen.
#pragma once

#include <cstdint>

namespace reprise {

enum class ScratchPins : std::uint8_t { none, from_backup };

/// Answers the calls on standard input, on standard output. It reads the user's settings and
/// skills, but not the daemon's database, and writes no file.
void serve_scratch(ScratchPins pins = ScratchPins::none);

}  // namespace reprise
