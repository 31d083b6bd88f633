// The skills of one working directory, merged from its roots. No I/O. Once it is
// built, threads may share it.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "daemon/skills/matcher.hpp"
#include "daemon/skills/root.hpp"
#include "daemon/skills/scan.hpp"

namespace reprise {

struct Skill {
  SkillHeader header;
  std::string path;
  std::string real_path;
  /// The source that found it, then any others that reach the same file by a symlink.
  std::vector<std::string> sources;
  std::string plugin;
  bool in_project = false;
  std::string project;               ///< As in its Root.
  std::string shadowed_by;           ///< The path of the skill that won its name, if another did.
  std::vector<std::size_t> shadows;  ///< Those that it won against, as places in `all()`.
  bool excluded = false;
  Fingerprint fingerprint;
  bool in_group_folder = false;
  bool explicit_only = false;

  [[nodiscard]] const std::string& name() const { return header.name; }
  [[nodiscard]] bool available() const { return shadowed_by.empty() && !excluded; }
  [[nodiscard]] bool model_may_choose() const { return !header.one_shot && !explicit_only; }
};

class Catalog {
 public:
  /// Adds a root, which ranks below those before it. `exclude` is `skills.exclude`.
  void add(const Root& root, const Scan& scan, std::span<const std::string> exclude);
  void add(const Problem& problem);

  /// Every skill, available or not, in the order found.
  [[nodiscard]] const std::vector<Skill>& all() const { return skills_; }
  [[nodiscard]] const std::vector<Problem>& problems() const { return problems_; }
  [[nodiscard]] const std::vector<std::string>& searched() const { return searched_; }

  /// The skills that won their name and are not excluded, by name.
  [[nodiscard]] std::vector<const Skill*> available() const;

  /// The available skills that fit `query`, the best first. With a `*` it is a pattern.
  [[nodiscard]] std::vector<const Skill*> search(std::string_view query) const;

  /// Up to five that a model may invoke and that clearly fit `text`, with their scores.
  [[nodiscard]] std::vector<std::pair<const Skill*, double>> suggest(std::string_view text) const;

  /// By `name`, `source:name`, `plugin:name` or `namespace:name`; in another letter case if need
  /// be. May be null, and may be excluded.
  [[nodiscard]] const Skill* find(std::string_view name) const;

  /// Among `skill` and those that it shadows, the one from the first of `sources`. May be null.
  [[nodiscard]] const Skill* namesake_from(std::span<const std::string_view> sources,
                                           const Skill& skill) const;

  /// The user's skill of this name, else the project's. May be null; is never excluded.
  [[nodiscard]] const Skill* find_preferring_user(std::string_view name) const;

  /// Over `available()`. Built at the first use, which many catalogs never see and which is slow.
  const Matcher& matcher() const;
  [[nodiscard]] bool has_matcher() const { return has_matcher_; }

 private:
  mutable std::mutex matcher_mutex_;
  mutable std::optional<Matcher> matcher_;
  mutable std::atomic<bool> has_matcher_ = false;
  std::vector<Skill> skills_;
  std::map<std::string, std::size_t, std::less<>> by_name_;
  std::map<std::string, std::size_t, std::less<>> by_real_path_;
  std::vector<Problem> problems_;
  std::set<std::filesystem::path> problem_places_;
  std::vector<std::string> searched_;
};

/// Whether the host's `rules`, as in `SessionRef::denied_skills`, deny the skill at a real `path`.
bool is_denied(std::span<const std::string> rules, const std::string& name, std::string_view path);

/// Whether each word of `query` is in the skill's name or description. `*` stands for anything.
bool matches_query(const Skill& skill, std::string_view query);

}  // namespace reprise
