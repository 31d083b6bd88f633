#include "config/repository.hpp"

#include "base/os/environment.hpp"
#include "base/os/file.hpp"
#include "base/text/lines.hpp"
#include "base/text/lists.hpp"

namespace reprise {
namespace {

/// What one of git's one-line files has after `lead`. Empty if there is no such line.
std::string line_in(const fs::path& file, std::string_view lead) {
  constexpr std::size_t longest = 8192;
  std::error_code error;
  if (!fs::is_regular_file(file, error)) return {};
  try {
    const std::string text = read_file(file, longest);
    return text.starts_with(lead) ? std::string(trim(text.substr(lead.size()))) : "";
  } catch (const FileError&) {
    return {};
  }
}

/// The real path that such a file names.
fs::path named_in(const fs::path& file, std::string_view lead = "") {
  const std::string name = line_in(file, lead);
  std::error_code error;
  return name.empty() ? fs::path() : fs::canonical(file.parent_path() / name, error);
}

}  // namespace

std::vector<fs::path> up_to_git_root(const fs::path& directory, Watch* watch) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(directory, error);
  std::vector<fs::path> folders{error ? directory : real};
  const fs::path home = fs::weakly_canonical(home_folder(), error);
  for (;;) {
    const fs::path folder = folders.back();
    if (folder == home) return {folders.front()};
    if (watch != nullptr) watch->add_path(folder / ".git");
    if (fs::exists(folder / ".git", error)) return folders;
    if (!folder.has_relative_path()) return {folders.front()};
    folders.push_back(folder.parent_path());
  }
}

fs::path project_of(const fs::path& directory) {
  return up_to_git_root(directory, nullptr).back();
}

std::string repository_of(const std::string& project) {
  const fs::path own = named_in(fs::path(project) / ".git", "gitdir:");
  // A submodule has a .git file too, but no commondir.
  const fs::path common = own.empty() ? own : named_in(own / "commondir");
  if (common.empty()) return project;
  return common.filename() == ".git" ? common.parent_path() : common;
}

std::vector<std::string> worktrees_of(const std::string& project) {
  std::vector<std::string> all{repository_of(project)};
  std::error_code error;
  fs::directory_iterator entry(all.front() + "/.git/worktrees", error);
  if (error && all.front() != project) entry = {all.front() + "/worktrees", error};
  for (; !error && entry != fs::directory_iterator(); entry.increment(error)) {
    const fs::path link = named_in(entry->path() / "gitdir");
    if (!link.empty()) add_once(all, link.parent_path().string());
  }
  add_once(all, project);
  return all;
}

std::optional<std::string> branch_of(const std::string& project) {
  const fs::path git = fs::path(project) / ".git";
  const fs::path linked = named_in(git, "gitdir:");
  std::string branch = line_in((linked.empty() ? git : linked) / "HEAD", "ref: refs/heads/");
  // A repository in the reftable format has this stand-in there.
  if (branch.empty() || branch == ".invalid") return std::nullopt;
  return branch;
}

}  // namespace reprise
