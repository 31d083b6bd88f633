// What may wait on disk of a `session.events` that went unanswered.
#pragma once

#include "proto/json.hpp"

namespace reprise {

/// The cursor has not moved, so the record's events will be read again. Leaves a hook's own, masked
/// and without any tool's result but for an error. False if the call is then of no use.
bool reduce_events_for_spool(json::object& params);

}  // namespace reprise
