#pragma once

namespace reprise {

/// A write to a closed pipe or socket then fails, and does not end this process.
void ignore_broken_pipes();

/// Undoes a parent's "ignore SIGCHLD", under which a child's exit status is lost.
void keep_exit_statuses();

/// SIGTERM and SIGINT wait from `hold_stop_signals` until `release_stop_signals`.
void hold_stop_signals();
void release_stop_signals();

}  // namespace reprise
