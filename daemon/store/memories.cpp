#include "daemon/store/memories.hpp"

#include <utility>

#include "daemon/store/texts.hpp"
#include "proto/utf8.hpp"

namespace reprise::store {

Memory load_memory(Database& db, const Session& session) {
  Memory memory;
  std::string listed;
  db.query(
        "SELECT text, bootstrap_settled, spent, pins, pin_problems, suggested"
        " FROM memories JOIN texts ON row = listed"
        " WHERE session = ?",
        session.row)
      .next(listed, memory.bootstrap_settled, memory.spent, memory.pins, memory.pin_problems,
            memory.suggested);
  for (std::string_view names = listed; !names.empty();) {
    memory.listed.emplace_hint(memory.listed.end(), take_line(names));
  }

  Rows rows = db.query(
      "SELECT name, path, folder, text, scripts, files, one_shot, crlf, state, host_copy, from_host"
      " FROM skills JOIN texts ON row = body WHERE session = ? ORDER BY position",
      session.row);
  for (RememberedSkill skill;;) {
    SkillCopy& copy = skill.copy;
    if (!rows.next(copy.name, copy.path, copy.folder, copy.body, copy.scripts, copy.files,
                   copy.one_shot, copy.crlf, skill.state, skill.host_copy, skill.from_host)) {
      return memory;
    }
    memory.skills.push_back(std::exchange(skill, {}));
  }
}

void save_memory(Database& db, const Session& session, const Memory& memory) {
  std::string listed;
  for (const std::string& name : memory.listed) listed.append(name).append("\n");
  db.run("REPLACE INTO memories VALUES (?, ?, ?, ?, ?, ?, ?)", session.row,
         intern(db, session, listed), memory.bootstrap_settled, memory.spent, memory.pins,
         memory.pin_problems, memory.suggested);

  db.run("DELETE FROM skills WHERE session = ?", session.row);
  std::int64_t position = 0;
  for (const auto& [copy, state, host_copy, from_host] : memory.skills) {
    db.run("INSERT INTO skills VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", session.row,
           position++, copy.name, copy.path, copy.folder, intern(db, session, copy.body),
           copy.scripts, copy.files, copy.one_shot, copy.crlf, state, host_copy, from_host);
  }
}

Task load_task(Database& db, const Session& session) {
  return db.find<Task>("SELECT task FROM tasks WHERE session = ?", session.row).value_or(Task());
}

void save_task(Database& db, const Session& session, const Task& task) {
  db.run("REPLACE INTO tasks VALUES (?, ?)", session.row, task);
}

std::vector<std::string> skill_names(Database& db, const Session& session, bool loaded) {
  Rows rows = db.query(
      "SELECT name FROM skills WHERE session = ? AND state <> 'unloaded'"
      " AND (state = 'loaded') = ? ORDER BY position",
      session.row, loaded);
  std::vector<std::string> names;
  for (std::string name; rows.next(name);) names.push_back(name);
  return names;
}

}  // namespace reprise::store
