#include "daemon/store/state.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "daemon/store/pins.hpp"
#include "daemon/store/texts.hpp"
#include "daemon/store/threads.hpp"

namespace reprise::store {
namespace {

/// In the `state` column, where the other values are those of SkillState.
constexpr std::string_view unloaded_state = "unloaded";
constexpr std::string_view replaced_state = "replaced";

constexpr std::int64_t most_earlier_tasks = 32;

void load_skills(Database& db, SessionState& state) {
  Rows rows = db.query(
      "SELECT name, path, folder, text, scripts, files, one_shot, crlf, observed, host_copy,"
      " first_given, last_given, state, from_host, idle_epochs, carried_over"
      " FROM skills JOIN texts ON row = body WHERE session = ? ORDER BY position",
      state.session.row);
  for (std::string held_as;;) {
    LoadedSkill skill;
    SkillCopy& copy = skill.copy;
    std::size_t from_host = 0;
    if (!rows.next(copy.name, copy.path, copy.folder, copy.body, copy.scripts, copy.files,
                   copy.one_shot, copy.crlf, copy.observed, skill.host_copy, skill.first_given,
                   skill.last_given, held_as, from_host, skill.idle_epochs, skill.carried_over)) {
      return;
    }
    skill.unloaded = held_as == unloaded_state;
    if (!skill.unloaded && held_as != replaced_state)
      state.context.skills[copy.path] = {decode<SkillState>(json::value(held_as)), from_host};
    (held_as == replaced_state ? state.work.replaced : state.work.skills)
        .push_back(std::move(skill));
  }
}

void save_skills(Database& db, const SessionState& state) {
  const Session& session = state.session;
  db.run("DELETE FROM skills WHERE session = ?", session.row);
  std::int64_t position = 0;
  const auto save = [&](const LoadedSkill& skill, std::string_view held_as, std::size_t from_host) {
    const SkillCopy& copy = skill.copy;
    db.run("INSERT INTO skills VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
           session.row, position++, copy.name, copy.path, copy.folder,
           intern(db, session, copy.body), copy.scripts, copy.files, copy.one_shot, copy.crlf,
           held_as, skill.host_copy, from_host, copy.observed, skill.first_given, skill.last_given,
           skill.idle_epochs, skill.carried_over);
  };
  for (const LoadedSkill& skill : state.work.skills) {
    const SkillInContext held = state.context.skill(skill.copy.path);
    save(skill, skill.unloaded ? unloaded_state : name_of(held.state), held.from_host);
  }
  for (const LoadedSkill& skill : state.work.replaced) save(skill, replaced_state, 0);
}

/// The members of a context that are in its row of `memories`, but for `listed`.
template <class SomeContext>
auto columns_of(SomeContext& context) {
  return std::tie(context.bootstrap_settled, context.spent, context.pins, context.pin_problems,
                  context.suggested, context.held);
}

void load_context(Database& db, const Session& session, Context& context) {
  Rows rows = db.query(
      "SELECT text, bootstrap_settled, spent, pins, pin_problems, suggested, held"
      " FROM memories JOIN texts ON row = listed WHERE session = ?",
      session.row);
  std::apply([&](auto&... columns) { rows.next(context.listed, columns...); }, columns_of(context));
}

void save_context(Database& db, const Session& session, const Context& before,
                  const Context& context) {
  std::optional<std::int64_t> listed;
  if (before.listed == context.listed)
    listed = db.find<std::int64_t>("SELECT listed FROM memories WHERE session = ?", session.row);
  if (!listed) listed = intern(db, session, context.listed);
  std::apply(
      [&](const auto&... columns) {
        db.run("REPLACE INTO memories VALUES (?, ?, ?, ?, ?, ?, ?, ?)", session.row, listed,
               columns...);
      },
      columns_of(context));
}

void save_injections(Database& db, const Context& before, SessionState& after) {
  for (TrackedInjection& each : after.context.injections) {
    const std::int64_t id = each.injection.id;
    const auto was = std::ranges::lower_bound(
        before.injections, id, {}, [](const TrackedInjection& it) { return it.injection.id; });
    if (id == 0) {
      each.injection.id = add_injection(db, after.session, each);
    } else if (was == before.injections.end() || was->injection.id != id) {
      move_injection(db, each);
    } else if (was->state != each.state || was->superseded != each.superseded) {
      update_injection(db, each);
    }
  }
}

}  // namespace

SessionState load_state(Database& db, Session session, Texts texts) {
  SessionState state{.session = std::move(session)};
  load_skills(db, state);
  state.work.pins = session_pins(db, state.session.row);
  state.work.task = load_task(db, state.session);
  load_thread(db, state.session, state.work);
  load_context(db, state.session, state.context);
  state.context.injections = injections_of(db, state.session, state.session.epoch, texts);
  return state;
}

void save_state(Database& db, const SessionState& before, SessionState& after) {
  const Session& session = after.session;
  if (before.work.skills != after.work.skills || before.work.replaced != after.work.replaced ||
      before.context.skills != after.context.skills) {
    save_skills(db, after);
  }
  save_thread(db, session, before.work, after.work);
  for (const Pin& pin : before.work.pins) {
    if (std::ranges::count(after.work.pins, pin.row, &Pin::row) == 0) remove_pin(db, pin);
  }
  for (Pin& pin : after.work.pins) {
    if (pin.row == 0) pin.row = add_pin(db, session.project, session.row, pin);
  }
  if (before.work.task != after.work.task) save_task(db, session, after.work.task);
  if (columns_of(before.context) != columns_of(std::as_const(after.context)) ||
      before.context.listed != after.context.listed) {
    save_context(db, session, before.context, after.context);
  }
  save_injections(db, before.context, after);
}

Task load_task(Database& db, const Session& session) {
  return db.find<Task>("SELECT task FROM tasks WHERE session = ?", session.row).value_or(Task());
}

void save_task(Database& db, const Session& session, const Task& task) {
  db.run("REPLACE INTO tasks VALUES (?, ?)", session.row, task);
}

void save_earlier_task(Database& db, const Session& session, Timestamp until, const Task& task) {
  db.run("REPLACE INTO earlier_tasks VALUES (?, ?, ?)", session.row, until, task);
  db.run(
      "DELETE FROM earlier_tasks WHERE session = ?1 AND until <= (SELECT until FROM earlier_tasks"
      " WHERE session = ?1 ORDER BY until DESC LIMIT 1 OFFSET ?2)",
      session.row, most_earlier_tasks);
}

Task task_at(Database& db, const Session& session, Timestamp time) {
  const std::optional<Task> earlier =
      db.find<Task>("SELECT task FROM earlier_tasks WHERE session = ? AND until > ? ORDER BY until",
                    session.row, time);
  return earlier ? *earlier : load_task(db, session);
}

bool has_earlier_task_after(Database& db, const Session& session, Timestamp time) {
  return db.query("SELECT 1 FROM earlier_tasks WHERE session = ? AND until > ?", session.row, time)
      .next();
}

void forget_earlier_tasks(Database& db, const Session& session, Timestamp after) {
  db.run("DELETE FROM earlier_tasks WHERE session = ? AND until > ?", session.row, after);
}

void note_skills_used(Database& db, const Session& session, std::string_view command) {
  db.run(
      "UPDATE skills SET idle_epochs = 0 WHERE session = ? AND idle_epochs > 0"
      " AND instr(?, name || '/')",
      session.row, command);
}

void move_files(Database& db, const Session& session, const std::string& from,
                const std::string& to) {
  db.run(
      "UPDATE skills SET path = ?3 || substr(path, length(?2) + 1),"
      " folder = iif(instr(folder, ?2) = 1, ?3 || substr(folder, length(?2) + 1), folder)"
      " WHERE session = ?1 AND instr(path, ?2) = 1",
      session.row, from + '/', to + '/');
  db.run(
      "UPDATE injections SET path = ?3 || substr(path, length(?2) + 1)"
      " WHERE session = ?1 AND instr(path, ?2) = 1",
      session.row, from + '/', to + '/');
  db.run(
      "UPDATE pins SET file = ?3 || substr(real_path, length(?2) + 1),"
      " real_path = ?3 || substr(real_path, length(?2) + 1)"
      " WHERE session = ?1 AND instr(real_path, ?2) = 1",
      session.row, from + '/', to + '/');
}

SkillNames skill_names(Database& db, const Session& session) {
  Rows rows = db.query(
      "SELECT name, state = 'loaded' FROM skills WHERE session = ?"
      " AND state NOT IN ('unloaded', 'replaced') AND observed ->> 'form' IS NOT 'document'"
      " ORDER BY position",
      session.row);
  SkillNames names;
  std::string name;
  for (bool loaded = false; rows.next(name, loaded);)
    (loaded ? names.loaded : names.absent).push_back(name);
  return names;
}

}  // namespace reprise::store
