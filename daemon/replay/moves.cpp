#include "daemon/replay/moves.hpp"

#include <utility>

#include "daemon/replay/refusals.hpp"
#include "daemon/replay/repository.hpp"
#include "daemon/skills/roots.hpp"
#include "daemon/store/pins.hpp"
#include "daemon/store/state.hpp"

namespace reprise {
namespace {

bool is_gone(const std::string& folder) {
  std::error_code error;
  return !fs::exists(folder, error) && !error;
}

/// Whether the whole session has moved to `directory`, and not just the model's shell.
bool has_moved(const Session& session, const std::string& directory) {
  if (is_gone(session.directory)) return !is_gone(directory);
  const std::string project = project_of(directory);
  return project != session.project && repository_of(project) == repository_of(session.project);
}

}  // namespace

Session updated_session(Session session, const SessionRef& ref) {
  session.update_from(ref);
  if (!ref.directory || ref.directory == session.directory) return session;
  std::string directory = normal_directory("session.directory", *ref.directory);
  if (ref.keep_directory != true || session.directory.empty() || has_moved(session, directory)) {
    session.directory = std::move(directory);
    session.project = project_of(session.directory);
  }
  return session;
}

void follow_rename(Database& db, const Session& session, const std::string& earlier_project) {
  if (earlier_project.empty() || earlier_project == session.project || !is_gone(earlier_project))
    return;
  for (const Pin& pin : store::project_pins(db, earlier_project))
    store::add_pin(db, session.project, session.row, pin);
  store::move_files(db, session, earlier_project, session.project);
}

}  // namespace reprise
