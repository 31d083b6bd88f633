#pragma once

#include "client/cli/terminal.hpp"
#include "proto/pin_methods.hpp"

namespace reprise {

void show_pins(Page& page, const ListPins::Result& list);

/// "blocks 'git push*'"
std::string trigger_in_words(const Trigger& trigger);

}  // namespace reprise
