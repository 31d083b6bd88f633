#include "daemon/skills/catalog.hpp"

#include <algorithm>
#include <utility>

#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "proto/globs.hpp"

namespace reprise {
namespace {

/// `wanted` is in lower case.
bool answers_to(const Skill& skill, std::string_view wanted) {
  const std::string name = ascii_lower(skill.name());
  const auto under = [&](const std::string& prefix) {
    return !prefix.empty() && wanted == ascii_lower(prefix) + ":" + name;
  };
  return wanted == name ||
         (wanted.ends_with(name) && (under(skill.plugin) || under(skill.header.group) ||
                                     std::ranges::any_of(skill.sources, under)));
}

}  // namespace

void Catalog::add(const Root& root, const Scan& scan, std::span<const std::string> exclude) {
  matcher_.reset();
  has_matcher_ = false;
  add_once(searched_, root.folder.string());
  for (const auto& [place, problem] : scan.problems) {
    if (problem_places_.insert(place).second) problems_.push_back(problem);
  }
  for (const FoundSkill& found : scan.skills) {
    const auto [same_file, is_new] = by_real_path_.try_emplace(found.real_path, skills_.size());
    if (!is_new) {
      Skill& known = skills_[same_file->second];
      add_once(known.sources, root.source);
      if (known.plugin.empty()) known.plugin = root.plugin;
      continue;
    }
    Skill skill{.header = found.header,
                .path = found.path,
                .real_path = found.real_path,
                .sources = {root.source},
                .plugin = root.plugin,
                .in_project = root.in_project,
                .project = root.project,
                .excluded = matches_any(exclude, found.header.name),
                .fingerprint = found.fingerprint,
                .in_group_folder = found.in_group_folder,
                .explicit_only = found.explicit_only};
    if (const auto [first, wins] = by_name_.try_emplace(skill.name(), skills_.size()); !wins) {
      Skill& winner = skills_[first->second];
      skill.shadowed_by = winner.path;
      winner.shadows.push_back(skills_.size());
      winner.header.warnings.push_back("shadows " + skill.path);
    }
    skills_.push_back(std::move(skill));
  }
}

void Catalog::add(const Problem& problem) {
  add_once(problems_, problem);
}

std::vector<const Skill*> Catalog::available() const {
  std::vector<const Skill*> skills;
  skills.reserve(by_name_.size());
  for (const auto& [name, index] : by_name_) {
    if (skills_[index].available()) skills.push_back(&skills_[index]);
  }
  return skills;
}

std::vector<const Skill*> Catalog::search(std::string_view query) const {
  const std::vector<const Skill*> skills = available();
  std::vector<const Skill*> found;
  if (!trim(query).empty() && query.find('*') == std::string_view::npos) {
    for (const Match& match : matcher().rank(query)) found.push_back(skills[match.document]);
  }
  // Ranking knows only whole words.
  const std::set<const Skill*> ranked(found.begin(), found.end());
  for (const Skill* skill : skills) {
    if (!ranked.contains(skill) && matches_query(*skill, query)) found.push_back(skill);
  }
  return found;
}

std::vector<std::pair<const Skill*, double>> Catalog::suggest(std::string_view text) const {
  const std::vector<const Skill*> skills = available();
  std::vector<std::pair<const Skill*, double>> found;
  for (const Match& match : matcher().suggest(text)) {
    if (skills[match.document]->model_may_choose())
      found.emplace_back(skills[match.document], match.score);
  }
  return found;
}

const Matcher& Catalog::matcher() const {
  const std::scoped_lock lock(matcher_mutex_);
  if (matcher_) return *matcher_;
  std::vector<MatchDocument> documents;
  for (const Skill* skill : available())
    documents.push_back({skill->name(), skill->header.description});
  const Matcher& built = matcher_.emplace(documents);
  has_matcher_ = true;
  return built;
}

const Skill* Catalog::find(std::string_view name) const {
  if (const auto exact = by_name_.find(name); exact != by_name_.end()) {
    return &skills_[exact->second];
  }
  const std::string wanted = ascii_lower(trim(name));
  const auto skill =
      std::ranges::find_if(skills_, [&](const Skill& each) { return answers_to(each, wanted); });
  return skill != skills_.end() ? &*skill : nullptr;
}

const Skill* Catalog::namesake_from(std::span<const std::string_view> sources,
                                    const Skill& skill) const {
  for (const std::string_view source : sources) {
    const auto is_from_it = [&](const Skill& each) {
      return std::ranges::find(each.sources, source) != each.sources.end();
    };
    if (is_from_it(skill)) return &skill;
    for (const std::size_t place : skill.shadows) {
      if (is_from_it(skills_[place])) return &skills_[place];
    }
  }
  return nullptr;
}

const Skill* Catalog::find_preferring_user(std::string_view name) const {
  const Skill* best = nullptr;
  for (const Skill& skill : skills_) {
    if (skill.name() != name || skill.excluded) continue;
    if (best == nullptr || (best->in_project && !skill.in_project)) best = &skill;
  }
  return best;
}

bool is_denied(std::span<const std::string> rules, const std::string& name, std::string_view path) {
  return matches_rules(rules, name) || std::ranges::find(rules, path) != rules.end();
}

bool matches_query(const Skill& skill, std::string_view query) {
  const std::string text = ascii_lower(skill.name() + " " + skill.header.description);
  const std::string words = ascii_lower(one_line(query));
  std::size_t from = 0;
  for (std::size_t start = 0; start < words.size();) {
    const std::size_t end = std::min(words.size(), words.find_first_of(" *", start));
    const std::size_t found = text.find(std::string_view(words).substr(start, end - start), from);
    if (found == std::string::npos) return false;
    from = end < words.size() && words[end] == '*' ? found + (end - start) : 0;
    start = end + 1;
  }
  return true;
}

}  // namespace reprise
