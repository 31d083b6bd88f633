#include "daemon/store/pins.hpp"

namespace reprise::store {

std::vector<Pin> load_pins(Database& db, const std::string& project,
                           std::optional<std::int64_t> session) {
  Rows rows = db.query(
      "SELECT row, name, iif(session IS NULL, 'project', 'session'), author, text, file, real_path"
      " FROM pins WHERE project = ? OR session = ? ORDER BY session IS NOT NULL, row",
      project, session);
  std::vector<Pin> pins;
  for (Pin pin; rows.next(pin.id, pin.info.name, pin.info.scope, pin.info.author, pin.info.text,
                          pin.info.file, pin.real_path);) {
    pins.push_back(pin);
  }
  return pins;
}

void add_pin(Database& db, const std::string& project, std::optional<std::int64_t> session,
             const Pin& pin) {
  const PinInfo& info = pin.info;
  db.run(
      "INSERT INTO pins (project, session, name, author, text, file, real_path) VALUES (?, ?, ?, "
      "?, ?, ?, ?)",
      session ? std::nullopt : std::optional(project), session, info.name, info.author,
      info.file ? std::nullopt : info.text, info.file, pin.real_path);
}

void remove_pin(Database& db, const Pin& pin) {
  db.run("DELETE FROM pins WHERE row = ?", pin.id);
}

}  // namespace reprise::store
