// Finds and reads the sessions of OpenCode, or of a fork that stores them in the same way.
#pragma once

#include <string_view>

#include "client/transcript/reader.hpp"
#include "config/host_profile.hpp"

namespace reprise::hosts::opencode {

bool is_database_or_export(std::string_view start);

/// `host` names the folder of its databases, in the user's data folder.
bool read_session(std::string_view host, const RecordFile& record, EventSink& sink);
FoundRecords find_sessions(std::string_view host, const Files& files);

/// The format of the host whose profile is `Host`.
template <const HostProfile& Host>
constexpr RecordFormat format_of(std::string_view name) {
  return {name, is_database_or_export,
          [](const RecordFile& record, EventSink& sink) {
            return read_session(Host.name, record, sink);
          },
          [](const Files& files, const fs::path&) { return find_sessions(Host.name, files); },
          no_text_files};
}

}  // namespace reprise::hosts::opencode
