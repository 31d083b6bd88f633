#include "daemon/replay/repository.hpp"

#include "proto/os/file.hpp"
#include "proto/text/lines.hpp"
#include "proto/text/lists.hpp"

namespace reprise {
namespace {

/// The real path that one of git's one-line files names after `lead`. Empty if there is none.
fs::path named_in(const fs::path& file, std::string_view lead = "") {
  constexpr std::size_t longest = 8192;
  std::error_code error;
  if (!fs::is_regular_file(file, error)) return {};
  try {
    const std::string text = read_file(file, longest);
    if (!text.starts_with(lead)) return {};
    return fs::canonical(file.parent_path() / trim(text.substr(lead.size())), error);
  } catch (const FileError&) {
    return {};
  }
}

}  // namespace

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

}  // namespace reprise
