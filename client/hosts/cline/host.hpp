#pragma once

#include "client/hosts/host.hpp"

namespace reprise::hosts::cline {

extern const HostProfile profile;
extern const RecordFormat format;
extern const Connector connector;

/// plugin/plugin.js with all that it imports, as one module.
std::string_view plugin_source();

}  // namespace reprise::hosts::cline
