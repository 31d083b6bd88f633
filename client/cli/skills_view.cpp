#include "client/cli/skills_view.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "client/cli/format.hpp"

namespace reprise {
namespace {

void show_empty(Page& page, const ListSkills::Result& list,
                const std::optional<std::string>& query) {
  page.line({query ? fmt::format("No skill matches \"{}\" in these folders:", *query)
                   : "No skills were found in these folders:"});
  for (const std::string& folder : list.searched) page.line({"  ", short_path(folder)});
  page.line({query ? "`reprise skills` without a query lists them all."
                   : "Put one in any of them as NAME/SKILL.md, or add a folder to skills.paths in "
                     "the settings."});
}

void show_warnings(Page& page, const ListSkills::Result& list, bool in_full) {
  const auto warned = std::ranges::count_if(
      list.skills, [](const SkillInfo& skill) { return !skill.warnings.empty(); });
  if (warned == 0) return;
  page.line();
  if (!in_full) {
    return page.line({fmt::format("{} loaded with a warning (!); --warnings shows why.",
                                  counted(warned, "skill"))});
  }
  page.line({{"Warnings", Tone::warning}});
  for (const SkillInfo& skill : list.skills) {
    for (const std::string& warning : skill.warnings) {
      page.line({fmt::format("  {}: {}", short_path(skill.path), warning)});
    }
  }
}

}  // namespace

void show_skills(Page& page, const ListSkills::Result& list,
                 const std::optional<std::string>& query, bool with_warnings) {
  if (list.skills.empty()) {
    show_empty(page, list, query);
  } else {
    std::vector<Row> rows{headings({"SKILL", "SOURCE", "DESCRIPTION"})};
    for (const SkillInfo& skill : list.skills) {
      rows.push_back({{skill.name + (skill.warnings.empty() ? "" : " !"), Tone::strong},
                      skill.source,
                      (skill.one_shot ? "(one-shot) " : "") + skill.description});
    }
    page.table(rows, 0, true);
  }
  show_warnings(page, list, with_warnings);

  if (!list.hidden.empty()) {
    page.line();
    page.line({{"Hidden", Tone::warning}});
  }
  for (const HiddenSkill& skill : list.hidden) {
    page.line({fmt::format("  {}:{} at {}: {}", skill.source, skill.name, short_path(skill.path),
                           skill.reason)});
  }
  show_problems(page, list.problems);
}

void show_problems(Page& page, std::span<const Problem> problems) {
  if (problems.empty()) return;
  page.line();
  page.line({{"Problems", Tone::bad}});
  for (const Problem& problem : problems) {
    page.line({fmt::format("  {}: {}", short_path(problem.path), problem.reason)});
  }
}

}  // namespace reprise
