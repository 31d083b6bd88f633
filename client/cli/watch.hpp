#pragma once

namespace reprise {

/// `reprise watch`: all agents' sessions, live, until the user leaves.
void watch_sessions();

}  // namespace reprise
