// One function for each target in docs/measurements.md.
#pragma once

namespace reprise::bench {

// latency.cpp: against other programs.
void hook_process();
void guard_hook();
void usage_call();
void message_call();
void cold_start();

// growth.cpp: against a tenth of the data.
void many_sessions();
void long_transcript();
void many_skills();
void recall_search();
void audit_of_history();

// stalls.cpp: what one session's slow work costs the others.
void other_sessions();
void large_catalog();
void long_history();
void first_hook();
void frozen_daemon();
void busy_sessions();

// footprint.cpp
void memory_use();
void idleness();

}  // namespace reprise::bench
