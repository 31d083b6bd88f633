// What recall has found, as text for a person or a model.
#pragma once

#include <string>
#include <string_view>

#include "client/recall/recall.hpp"

namespace reprise {

/// `how_to_read_on` goes before a place, as "reprise recall --around " does. An excerpt is named by
/// its session if that is not `own_session`.
std::string recall_report(const Recollection& found, std::string_view own_session,
                          std::string_view how_to_read_on);

}  // namespace reprise
