// Takes out of a call's events what must not be stored, before anything else sees them.
#pragma once

#include <optional>

#include "daemon/replay/fact.hpp"
#include "daemon/store/database.hpp"
#include "proto/event_methods.hpp"

namespace reprise {

/// Nothing if all of it is admitted. Rows in the session's gap lose their texts, and a summary is
/// dropped if it may quote what is not to be stored.
std::optional<ReportEvents::Params> admitted(Database& db, const Fact& fact,
                                             const ReportEvents::Params& params);

}  // namespace reprise
