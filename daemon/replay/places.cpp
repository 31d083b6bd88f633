#include "daemon/replay/places.hpp"

#include <utility>

#include "config/repository.hpp"
#include "daemon/replay/pin_files.hpp"
#include "daemon/replay/refusals.hpp"
#include "daemon/skills/roots.hpp"
#include "daemon/store/pins.hpp"
#include "daemon/store/sessions.hpp"
#include "daemon/store/state.hpp"

namespace reprise {
namespace {

bool is_gone(const std::string& folder) {
  std::error_code error;
  return !fs::exists(folder, error) && !error;
}

}  // namespace

std::string Places::project_at(const std::string& directory) const {
  std::string project = jobs_.on_disk_or_known("project", directory, [directory](Disk disk) {
    return disk == Disk::answers ? project_of(directory).string() : "";
  });
  if (!project.empty()) return project;
  fs::path guess = directory;
  while (guess.has_relative_path() && !store::is_known_project(db_, guess))
    guess = guess.parent_path();
  return guesses_[directory] = guess.has_relative_path() ? guess.string() : directory;
}

std::vector<std::string> Places::worktrees_around(const std::string& directory) const {
  return worktrees_at(jobs_, project_at(directory));
}

std::optional<std::string> Places::branch_at(const Session& session) const {
  const auto look = [project = session.project, known = session.branch](Disk disk) {
    return disk == Disk::answers ? branch_of(project) : known;
  };
  return jobs_.on_disk("branch", session.project, look);
}

Session Places::updated(Session session, const SessionRef& ref) const {
  session.update_from(ref);
  if (const auto guess = guesses_.find(session.directory);
      guess != guesses_.end() && guess->second == session.project)
    session.project = project_at(session.directory);
  if (!ref.directory || ref.directory == session.directory) return session;
  std::string directory = normal_directory("session.directory", *ref.directory);
  if (ref.keep_directory != true || session.directory.empty() || has_moved(session, directory)) {
    session.project = project_at(directory);
    session.directory = std::move(directory);
  }
  return session;
}

bool Places::has_moved(const Session& session, const std::string& directory) const {
  const auto check = [directory, from = session.directory, earlier = session.project](Disk disk) {
    if (disk == Disk::hangs) return false;
    if (is_gone(from)) return !is_gone(directory);
    const std::string project = project_of(directory);
    return project != earlier && repository_of(project) == repository_of(earlier);
  };
  return jobs_.on_disk("move", directory, check);
}

void Places::follow_rename(const Session& session, const std::string& earlier_project) const {
  if (earlier_project.empty() || earlier_project == session.project) return;
  const auto check = [earlier_project](Disk disk) {
    return disk == Disk::answers && is_gone(earlier_project);
  };
  if (!jobs_.on_disk("rename", earlier_project, check)) return;
  for (const Pin& pin : store::project_pins(db_, earlier_project))
    store::add_pin(db_, session.project, session.row, pin);
  store::move_files(db_, session, earlier_project, session.project);
}

}  // namespace reprise
