// Finds the credentials in a command line, by how a shell splits it and by the signs that tools
// share.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/secrets/secret_signs.hpp"

namespace reprise {

struct CommandSecrets {
  std::vector<bool> hidden;  ///< For each byte of the script.
  /// Where the first command begins that has a sign of a credential, but not of its place.
  std::optional<std::size_t> unlocated;
};

/// As prose, `script` may be a sentence or code, and what `secrets_in_text` finds is left to that.
CommandSecrets secrets_in_command(std::string_view script, TextKind kind);

}  // namespace reprise
