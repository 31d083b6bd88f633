#pragma once

#include "client/hosts/host.hpp"

namespace reprise::hosts::lectic {

extern const HostProfile profile;
extern const Adapter adapter;
extern const RecordFormat format;
extern const Connector connector;

}  // namespace reprise::hosts::lectic
