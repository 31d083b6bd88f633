// All that a hook does while Reprise is off.
#pragma once

#include "client/hook/adapter.hpp"

namespace reprise {

/// Leaves word in the spool that the event's session goes on, so that this part of its record stays
/// out if it is resumed with Reprise on. It starts no daemon.
void note_off(const Adapter& adapter, const HookEvent& event);

}  // namespace reprise
