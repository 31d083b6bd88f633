// Finds the credentials in a text that is no command: a URL, a header, JSON, SQL, code or prose.
#pragma once

#include <string_view>
#include <vector>

#include "base/secrets/secret_signs.hpp"

namespace reprise {

/// Each points into `text`, in order. A sign whose value cannot be located is passed over.
std::vector<std::string_view> secrets_in_text(std::string_view text, TextKind kind);

}  // namespace reprise
