#include "daemon/store/texts.hpp"

namespace reprise::store {

std::int64_t stable_hash(std::string_view text) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001B3;
  return static_cast<std::int64_t>(hash);
}

std::int64_t intern(Database& db, const Session& session, std::string_view text) {
  const std::int64_t hash = stable_hash(text);
  auto row = db.find<std::int64_t>("SELECT row FROM texts WHERE hash = ? AND text = ?", hash, text);
  if (!row) {
    db.run("INSERT INTO texts (hash, text) VALUES (?, ?)", hash, text);
    row = db.last_row();
  }
  db.run("INSERT OR IGNORE INTO text_users VALUES (?, ?)", session.row, row);
  return *row;
}

}  // namespace reprise::store
