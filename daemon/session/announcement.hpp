// The one line that tells the user what came back.
#pragma once

#include <string>
#include <string_view>

#include "proto/session_queries.hpp"

namespace reprise {

/// `host` is its title.
std::string announcement_of(const Compaction& compaction, std::string_view host);
std::string announcement_of(const Continued& continued, std::string_view source_host);

}  // namespace reprise
