#pragma once

#include <filesystem>

namespace reprise {

/// The `reprise-hook` that belongs to this program. Throws if there is none.
std::filesystem::path hook_program();

}  // namespace reprise
