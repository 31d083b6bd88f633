// A made-up host that runs hooks with JSON on standard input. See "Adding an agent" in
// docs/architecture.md.
#pragma once

#include "client/hosts/host.hpp"

namespace reprise::hosts::acme {
extern const HostProfile profile;
extern const Adapter adapter;
extern const Connector connector;
}  // namespace reprise::hosts::acme
