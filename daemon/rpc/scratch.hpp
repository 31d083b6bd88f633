// The daemon's work on a database in memory, for `reprise audit`.
#pragma once

namespace reprise {

/// Answers the calls on standard input, on standard output. It reads the user's settings and
/// skills, but none of the daemon's state, and writes no file.
void serve_scratch();

}  // namespace reprise
