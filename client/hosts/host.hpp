// What a host's own host.hpp needs to declare its parts. Each program links only those it uses.
#pragma once

#include "config/host_profile.hpp"

namespace reprise {

struct Adapter;
struct Connector;
struct EntryPlace;
struct RecordFormat;
struct SkillPolicy;
class Files;

}  // namespace reprise
