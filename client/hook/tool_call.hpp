#pragma once

#include <optional>
#include <string>

#include "client/transcript/rows.hpp"
#include "config/host_profile.hpp"
#include "proto/activity.hpp"
#include "proto/json.hpp"

namespace reprise {

/// One call of a host's tool.
struct ToolCall {
  const Tool* tool = nullptr;  ///< Null if the host's profile does not name it.
  const json::value& arguments;
  fs::path directory;  ///< Where its relative paths start.
  std::optional<std::string> id;
  std::optional<bool> failed;  ///< Unset if the host has not said.
  /// These are for a command, as in Command.
  std::optional<std::int64_t> exit;
  std::optional<std::string> error;
  std::optional<std::string> job;

  [[nodiscard]] bool has_role(ToolRole role) const { return tool != nullptr && tool->role == role; }

  /// The argument that its role is about.
  [[nodiscard]] const json::value& argument() const {
    return member(arguments, tool != nullptr ? tool->argument : "");
  }
};

/// As much of a failed command's output as the daemon looks at.
std::string output_to_report(std::string_view output);

/// What a finished call says of the task, if anything. The session is left empty.
std::optional<ReportActivity::Params> activity_of(const ToolCall& call);

}  // namespace reprise
