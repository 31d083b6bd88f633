// Kilo stores and exports a session as OpenCode does.
#include "client/hosts/opencode/record.hpp"

#include "client/hosts/kilo/host.hpp"

namespace reprise::hosts::kilo {

constexpr RecordFormat format = opencode::format_of<profile>("kilo");

}  // namespace reprise::hosts::kilo
