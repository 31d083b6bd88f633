// Figures, times and paths as people like to read them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/text/figures.hpp"
#include "client/cli/terminal.hpp"
#include "config/host_profile.hpp"
#include "proto/session_queries.hpp"

namespace reprise {

/// "45s", "3m", "2h", "5d"
std::string duration(std::int64_t seconds);

/// "just now", "3m ago"
std::string ago(Timestamp then, Timestamp now);

/// The time that a `--since` names. Throws if it names none.
Timestamp parse_since(const std::string& written, Timestamp now);

/// With `~` for the home folder.
std::string short_path(const std::string& path);

/// "[####------] 41%", in a tone that rises with the fill. "[----------]   ?" if it is unknown.
Cell fill_bar(std::optional<std::int64_t> used, std::int64_t capacity);

/// The tokens that a session's context can hold. 0 if that is not known.
std::int64_t capacity_of(const SessionInfo& session);

/// "41% full", or "450k tokens" without a `capacity`.
std::string fill_in_words(std::int64_t used, std::int64_t capacity);

/// "▁▃▆█|▁▂", with a `|` at each compaction. Where there are many, a bar is the largest of several.
std::string sparkline(std::span<const ContextSize> sizes);

}  // namespace reprise
