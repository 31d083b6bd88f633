// Finds the credentials in a command line, by how a shell splits it and by the signs that tools
// share.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace reprise {

struct CommandSecrets {
  std::vector<bool> hidden;  ///< For each byte of the script.
  /// Where the first command begins that has a sign of a credential, but not of its place.
  std::optional<std::size_t> unlocated;
};

CommandSecrets secrets_in_command(std::string_view script);

}  // namespace reprise
