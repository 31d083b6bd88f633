#include "daemon/store/transcripts.hpp"

namespace reprise::store {

std::optional<std::string> transcript_of(Database& db, const Session& session) {
  return db.find<std::string>("SELECT path FROM transcripts WHERE session = ?", session.row);
}

void set_transcript(Database& db, const Session& session, const std::string& path,
                    const std::optional<Sighting>& sighting) {
  db.run("DELETE FROM transcripts WHERE session = ?", session.row);
  if (sighting) db.run("INSERT INTO transcripts VALUES (?, ?, ?)", session.row, path, sighting);
}

std::vector<Transcript> transcripts(Database& db) {
  Rows rows = db.query(
      "SELECT host, id, path, sighting FROM transcripts CROSS JOIN sessions ON row = session"
      " WHERE host <> ''");
  std::vector<Transcript> all;
  for (Transcript each; rows.next(each.session.host, each.session.id, each.path, each.sighting);)
    all.push_back(each);
  return all;
}

}  // namespace reprise::store
