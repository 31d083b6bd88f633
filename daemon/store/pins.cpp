#include "daemon/store/pins.hpp"

#include "daemon/store/media.hpp"

namespace reprise::store {
namespace {

std::vector<Pin> read_pins(Rows rows, PinScope scope) {
  std::vector<Pin> pins;
  for (Pin pin{.info = {.scope = scope}};
       rows.next(pin.row, pin.id, pin.info.name, pin.info.author, pin.info.text, pin.info.file,
                 pin.real_path, pin.info.before);) {
    pins.push_back(pin);
  }
  return pins;
}

}  // namespace

std::vector<Pin> project_pins(Database& db, const std::string& project) {
  const Database::On disk(db, Medium::disk);
  return read_pins(
      db.query(
          "SELECT row, coalesce(copy_of, row), name, author, text, file, real_path, holds_calls"
          " FROM pins WHERE project = ? ORDER BY row",
          project),
      project == all_projects ? PinScope::global : PinScope::project);
}

bool has_project_pins(Database& db) {
  const Database::On disk(db, Medium::disk);
  return db.query("SELECT 1 FROM pins WHERE project >= '/'").next();
}

std::vector<Pin> session_pins(Database& db, std::int64_t session) {
  return read_pins(
      db.query(
          "SELECT row, coalesce(copy_of, row), name, author, text, file, real_path, holds_calls"
          " FROM pins WHERE session = ? ORDER BY row",
          session),
      PinScope::session);
}

std::int64_t add_pin(Database& db, const std::string& project, std::optional<std::int64_t> session,
                     const Pin& pin) {
  const PinInfo& info = pin.info;
  db.run(
      "INSERT INTO pins (project, session, name, author, text, file, real_path, copy_of, "
      "holds_calls)"
      " VALUES (?, ?, ?, ?, ?, ?, ?, nullif(?, 0), ?)",
      session ? std::nullopt : std::optional(project), session, info.name, info.author,
      info.file ? std::nullopt : info.text, info.file, pin.real_path, pin.id, info.before);
  return db.last_row();
}

void remove_pin(Database& db, const Pin& pin) {
  db.run("DELETE FROM pins WHERE row = ?", pin.row);
}

void count_hold(Database& db, std::int64_t pin) {
  db.run("INSERT INTO holds VALUES (?, 1) ON CONFLICT DO UPDATE SET count = count + 1", pin);
}

std::int64_t holds_by(Database& db, std::int64_t pin) {
  std::int64_t count = 0;
  on_each_medium(db, [&] {
    count += db.find<std::int64_t>("SELECT count FROM holds WHERE pin = ?", pin).value_or(0);
  });
  return count;
}

}  // namespace reprise::store
