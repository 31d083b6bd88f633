#pragma once

#include "client/hosts/host.hpp"

namespace reprise::hosts::gemini_cli {

extern const HostProfile profile;
extern const Adapter adapter;
extern const Archive archive;
extern const Connector connector;

fs::path system_settings(const Environment& variables);

SkillPolicy policy(const fs::path& directory, const Environment& variables, const Files& files);

/// When the user's own BeforeModel hooks, which may redact a request, run beside Reprise's.
enum class Screening : std::uint8_t {
  none,
  earlier,
  later,
  /// Only one of the requests that they make then counts, and Reprise's would undo a redaction.
  at_once,
};

Screening screening_in(const fs::path& directory, const Environment& variables, const Files& files);

}  // namespace reprise::hosts::gemini_cli
