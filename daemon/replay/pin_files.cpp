#include "daemon/replay/pin_files.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/core.h>

#include "base/os/file.hpp"
#include "base/secrets/mask.hpp"
#include "base/text/tokens.hpp"
#include "config/repository.hpp"
#include "config/shared_pins.hpp"
#include "config/text_file.hpp"
#include "daemon/store/media.hpp"
#include "daemon/store/pins.hpp"
#include "daemon/store/sessions.hpp"

namespace reprise {
namespace {

/// A checkout can turn a file into a symlink to anything that the user can read.
void read_pinned_file(Pin& pin, const fs::path& file) {
  try {
    std::error_code error;
    const fs::path real = fs::canonical(file, error);
    if (!error && real != pin.real_path) {
      pin.info.problem =
          fmt::format("it now leads to {}; pin it again if that is meant", real.string());
      return;
    }
    pin.info.text = exact_text(read_text_file(file), file);
  } catch (const FileError& error) {
    pin.info.problem = error.cause();
  }
}

void use_own_file(Pin& pin, const std::string& project, const std::vector<std::string>& worktrees) {
  std::string_view home;  // The innermost, as one worktree may be inside another.
  for (const std::string& worktree : worktrees) {
    if (pin.real_path.starts_with(worktree + '/') && worktree.size() > home.size()) home = worktree;
  }
  const std::string own = project + pin.real_path.substr(home.size());
  if (std::error_code error; !home.empty() && home != project && fs::exists(own, error))
    pin.info.file = pin.real_path = own;
}

/// A model's notes are for itself alone.
void add_parents_pins(Database& db, const Session& session, std::vector<Pin>& pins) {
  constexpr int most_generations = 5;
  std::optional<std::string> id = session.parent;
  for (int generation = 0; id && generation < most_generations; ++generation) {
    const Database::On on(db, store::medium_of(db, {session.host, *id}));
    const std::optional<Session> parent = store::find_session(db, {session.host, *id});
    if (!parent) return;
    std::ranges::copy_if(store::session_pins(db, parent->row), std::back_inserter(pins),
                         [](const Pin& pin) { return pin.info.author == Author::user; });
    id = parent->parent;
  }
}

/// They get the room that the user's leave.
void add_shared_pins(BackgroundJobs& jobs, const Session& session, std::int64_t total_tokens,
                     std::vector<Pin>& pins) {
  std::int64_t room = total_tokens;
  for (const Pin& pin : pins)
    room -= pin.info.text && pin.info.author == Author::user ? pin.info.tokens : 0;
  const auto read = [project = session.project](Disk disk) {
    return disk == Disk::answers ? read_shared_pins(project) : std::vector<SharedPin>();
  };
  if (!session.trusted) return;
  for (auto& [id, info] : jobs.on_disk_or_known("shared pins", session.project, read)) {
    if (info.text) info.text = mask_text(*info.text);
    info.tokens = estimate_tokens(info.text.value_or(""));
    if (info.tokens > room) {
      info.text.reset();
      info.problem =
          fmt::format("its {} tokens take the pins past pins.total_tokens, {}{}", info.tokens,
                      total_tokens, info.before ? ", so it only holds calls" : "");
    } else {
      room -= info.tokens;
    }
    pins.push_back({.id = id, .info = std::move(info)});
  }
}

}  // namespace

std::vector<Pin> with_current_texts(BackgroundJobs& jobs, std::vector<Pin> pins,
                                    std::int64_t total_tokens, const Worktrees& worktrees) {
  std::int64_t used = 0;
  for (Pin& pin : pins) {
    if (pin.info.file) {
      const auto read = [pin, worktrees](Disk disk) {
        Pin own = pin;
        if (disk == Disk::hangs) {
          own.info.problem = "its folder does not answer";
        } else {
          if (own.info.scope == PinScope::project) use_own_file(own, worktrees.own, worktrees.all);
          read_pinned_file(own, own.info.file.value_or(""));
        }
        return own;
      };
      const std::string subject = fmt::format("{} {} {}", pin.row, worktrees.own, *pin.info.file);
      pin = jobs.on_disk_or_known("pinned file", subject, read);
    }
    pin.info.tokens = estimate_tokens(pin.info.text.value_or(""));
    if (!pin.info.file && pin.info.author == Author::user) used += pin.info.tokens;
  }
  for (Pin& pin : pins) {
    if (!pin.info.file || pin.info.problem) continue;
    if (used + pin.info.tokens <= total_tokens) {
      used += pin.info.tokens;
    } else {
      pin.info.text.reset();
      pin.info.problem = fmt::format("its {} tokens take the pins past pins.total_tokens, {}",
                                     pin.info.tokens, total_tokens);
    }
  }
  return pins;
}

std::vector<std::string> worktrees_at(BackgroundJobs& jobs, const std::string& project) {
  return jobs.on_disk_or_known("worktrees", project, [project](Disk disk) {
    return disk == Disk::answers ? worktrees_of(project) : std::vector{project};
  });
}

std::vector<Pin> pins_in_force(Database& db, BackgroundJobs& jobs, const Session& session,
                               const std::vector<Pin>& own, std::int64_t total_tokens) {
  const std::string& project = session.project;
  std::vector<Pin> pins = store::project_pins(db, store::all_projects);
  Worktrees worktrees{.own = project};
  if (store::has_project_pins(db)) worktrees.all = worktrees_at(jobs, project);
  // 0.1.0 stored a pin under the worktree that it was set in.
  for (const std::string& worktree : worktrees.all)
    std::ranges::move(store::project_pins(db, worktree), std::back_inserter(pins));
  add_parents_pins(db, session, pins);
  pins.insert(pins.end(), own.begin(), own.end());
  pins = with_current_texts(jobs, std::move(pins), total_tokens, worktrees);
  add_shared_pins(jobs, session, total_tokens, pins);
  return pins;
}

}  // namespace reprise
