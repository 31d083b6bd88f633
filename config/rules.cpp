#include "config/rules.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "base/os/environment.hpp"
#include "base/os/file.hpp"
#include "base/text/lines.hpp"
#include "base/text/lists.hpp"
#include "base/text/step_files.hpp"
#include "config/repository.hpp"
#include "config/shared_pins.hpp"

namespace reprise {
namespace {

using Names = std::span<const std::string>;

std::vector<std::string> names_in(const fs::path& path) {
  std::vector<std::string> names;
  for (const fs::path& each : path.relative_path()) {
    if (!each.empty() && each != ".") names.push_back(each);
  }
  return names;
}

/// As in .gitignore, a folder stands for all that is in it.
bool matches_names(Names pattern, Names path) {
  if (pattern.empty()) return true;
  if (pattern.front() == "**") {
    while (!pattern.empty() && pattern.front() == "**") pattern = pattern.subspan(1);
    for (std::size_t skipped = 0; skipped <= path.size(); ++skipped) {
      if (matches_names(pattern, path.subspan(skipped))) return true;
    }
    return false;
  }
  return !path.empty() && matches_glob(pattern.front(), path.front()) &&
         matches_names(pattern.subspan(1), path.subspan(1));
}

/// Whether the option may be followed by a value. Of git, which most rules are for, that is known.
bool may_take_value(std::string_view program, std::string_view option) {
  return program == "git" ? is_one_of(option, "-C -c --git-dir --work-tree --namespace")
                          : option.find('=') == std::string_view::npos;
}

template <class Patterns>
bool is_matched(const CallEffects& effects, const Patterns& commands, const Patterns& edits,
                const fs::path& project) {
  return std::ranges::any_of(commands, [&](std::string_view it) { return effects.starts(it); }) ||
         std::ranges::any_of(edits,
                             [&](std::string_view it) { return effects.changes(it, project); });
}

json::value read_rules(const fs::path& file) {
  constexpr std::size_t largest = std::size_t{64} << 20U;
  // The first exception would cost a hook a tenth of its time.
  if (std::error_code error; !fs::exists(file, error)) return {};
  try {
    return parse_json(read_file(file, largest));
  } catch (const std::runtime_error&) {
    return {};  // The daemon writes it anew when it starts.
  }
}

}  // namespace

CallEffects::CallEffects(const CallSubject& call) : home_(call.folders.home) {
  for (const std::string& path : call.edits.value_or(std::vector<std::string>())) add_file(path);
  if (call.tool == nullptr || call.tool->role != ToolRole::shell) return;
  for (CommandWords& words : programs_started_by(call.argument)) {
    add_command(words);
    if (words.front().find('/') == std::string::npos) continue;
    words.front() = fs::path(words.front()).filename();
    add_command(words);
  }
  for (const Step& step : steps_of(call.argument, call.folders)) {
    for (const std::string& path : files_changed_by(step)) add_file(resolved(step.folders, path));
  }
}

/// Also without the options before its subcommand, as `git push` for `git -C x push`.
void CallEffects::add_command(const CommandWords& words) {
  constexpr std::size_t most_skipped = 16;
  commands_.push_back(with_spaces(words));
  bool may_be_value = false;
  for (std::size_t at = 1; at < std::min(words.size(), most_skipped); ++at) {
    if (words[at].starts_with('-')) {
      may_be_value = may_take_value(words.front(), words[at]);
      continue;
    }
    if (at > 1 && !(may_be_value && words.front() == "git"))
      commands_.push_back(words.front() + ' ' + with_spaces(std::span(words).subspan(at)));
    if (!std::exchange(may_be_value, false)) break;
  }
}

void CallEffects::add_file(const fs::path& path) {
  constexpr std::size_t most_files = 2000;
  if (path.native().starts_with("/dev/") || files_.size() >= most_files) return;
  std::error_code error;
  const fs::path real = fs::weakly_canonical(path, error);
  const fs::path named = path.lexically_normal();
  const fs::path root = project_of(named.parent_path());
  files_.push_back({named, root, repository_of(root)});
  if (error || real == named) return;
  const fs::path real_root = project_of(real.parent_path());
  files_.push_back({real, real_root, repository_of(real_root)});
}

bool CallEffects::starts(std::string_view pattern) const {
  if (pattern.starts_with("./")) pattern.remove_prefix(2);
  // Most patterns name another program, which shows at once.
  const std::string_view lead = pattern.substr(0, pattern.find_first_of("*?[\\ \t"));
  return std::ranges::any_of(commands_, [&](std::string_view command) {
    if (command.starts_with("./")) command.remove_prefix(2);
    if (!command.starts_with(lead)) return false;
    const std::string glob = one_line(pattern);
    return matches_glob_exactly(glob, std::string(command)) ||
           matches_glob_exactly(glob + " *", std::string(command));
  });
}

bool CallEffects::changes(std::string_view pattern, const fs::path& project) const {
  if (files_.empty()) return false;
  const fs::path whole = resolved({"", home_}, trim(pattern));
  std::vector<std::string> names = names_in(whole);
  if (whole.is_relative() && names.size() == 1 && !pattern.starts_with("./"))
    names.insert(names.begin(), "**");
  const std::string repository = project.empty() ? "" : repository_of(project);
  return std::ranges::any_of(files_, [&](const File& file) {
    if (whole.is_absolute() && matches_names(names, names_in(file.path))) return true;
    const auto is_within = [&](const fs::path& root) {
      return file.path.native().starts_with((root / "").native()) &&
             matches_names(names, names_in(file.path.lexically_relative(root)));
    };
    return (!project.empty() && is_within(project)) ||
           ((project.empty() || file.repository == repository) && is_within(file.root));
  });
}

std::vector<Rule> rules_matching(const fs::path& rules_file, const SessionRef& session,
                                 const CallSubject& call) {
  std::vector<Rule> rules;
  const CallEffects effects(call);
  if (effects.empty()) return rules;
  const fs::path project = project_of(session.directory.value_or("/"));
  const std::string repository = repository_of(project);

  const json::value stored = read_rules(rules_file);
  for (const json::value& each : elements_of(stored)) {
    const std::string_view place = text_of(member(each, "project"));
    const std::string_view id = text_of(member(each, "session"));
    const bool is_sessions =
        text_of(member(each, "host")) == session.host && (id == session.id || id == session.parent);
    if (place != "*" && place != repository && !is_sessions) continue;
    const json::value& before = member(each, "before");
    const auto commands = strings_in(member(before, "commands"));
    const auto edits = strings_in(member(before, "edits"));
    if (!is_matched(effects, commands, edits, project) &&
        !(place == "*" && is_matched(effects, {}, edits, "")))
      continue;
    rules.push_back({.id = member(each, "id").to_number<std::int64_t>(),
                     .name = std::string(text_of(member(each, "name"))),
                     .text = std::string(text_of(member(each, "text"))),
                     .blocks = member(before, "block") == true});
  }
  for (const auto& [id, pin] : read_shared_pins(project)) {
    if (pin.before && is_matched(effects, pin.before->commands, pin.before->edits, project))
      rules.push_back({id, pin.name, pin.text.value_or(""), pin.before->block, true});
  }
  return rules;
}

}  // namespace reprise
