// Keeps a fact on disk for a daemon that could not take it. client/js/spool.js writes the same.
#pragma once

#include <filesystem>
#include <string_view>

#include "proto/json.hpp"

namespace reprise {

/// Does nothing for an unsaved session. Throws FileError, also when the spool is full.
void spool_fact(const std::filesystem::path& folder, std::string_view method, json::object params);

/// The facts that wait in `folder`.
std::size_t count_spooled(const std::filesystem::path& folder);

}  // namespace reprise
