// What a tool call is going to do, by its host's profile.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text/steps.hpp"
#include "config/host_profile.hpp"
#include "proto/events.hpp"

namespace reprise {

struct CallSubject {
  const Tool* tool = nullptr;                     ///< Null for one that is not followed.
  Folders folders;                                ///< Where it runs.
  std::string_view argument;                      ///< The one that the profile names.
  std::optional<std::vector<std::string>> edits;  ///< The paths, if it is a tool for editing.
};

/// `folders` are the session's. `call` must outlive the result.
CallSubject subject_of(const event::ToolCall& call, const HostProfile& profile, Folders folders);

}  // namespace reprise
