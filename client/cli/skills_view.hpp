#pragma once

#include <optional>
#include <span>
#include <string>

#include "client/cli/terminal.hpp"
#include "proto/skill_methods.hpp"

namespace reprise {

void show_skills(Page& page, const ListSkills::Result& list,
                 const std::optional<std::string>& query, bool with_warnings);

/// Nothing if there are none.
void show_problems(Page& page, std::span<const Problem> problems);

}  // namespace reprise
