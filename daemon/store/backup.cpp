#include "daemon/store/backup.hpp"

#include <optional>
#include <string>

#include "base/os/clock.hpp"
#include "base/os/file.hpp"
#include "proto/paths.hpp"

namespace reprise::store {
namespace {

fs::path backup_beside(const fs::path& database) {
  return database.parent_path() / "backup.json";
}

/// Empty if there is none.
std::string text_of_backup(const fs::path& file) {
  constexpr std::size_t largest = std::size_t{256} << 20U;
  if (std::error_code error; !fs::exists(file, error)) return {};
  try {
    return read_file(file, largest);
  } catch (const FileError&) {
    return {};
  }
}

/// Removes the file if there is no text. False if it could not be written.
bool write_copy(const fs::path& file, const std::optional<std::string>& text) {
  try {
    if (std::error_code ignored; !text) fs::remove(file, ignored);
    if (text && text != text_of_backup(file)) replace_file(file, *text, private_file);
    return true;
  } catch (const FileError&) {
    return false;
  }
}

}  // namespace

Backup::Backup(Database& db)
    : db_(db), note_change_([this](std::string_view table) {
        is_stale_ = is_stale_ || table == "pins" || table == "gaps";
      }) {
  db_.on_change(&note_change_);
}

void Backup::update() {
  if (!is_stale_ || db_.file().empty()) return;
  const Database::On disk(db_, Medium::disk);
  const std::optional<std::string> text = db_.find<std::string>(R"sql(
    SELECT json_object(
      'pins', (SELECT json_group_array(json_object(
          'name', name, 'author', author, 'text', text, 'file', file, 'real_path', real_path,
          'before', holds_calls,
          'project', coalesce(pins.project, sessions.project), 'host', host, 'id', id,
          'directory', directory, 'parent', parent))
        FROM pins LEFT JOIN sessions ON sessions.row = session WHERE host IS NOT ''),
      'gaps', (SELECT json_group_array(json_array(hash, until)) FROM gaps))
    WHERE EXISTS (SELECT 1 FROM pins) OR EXISTS (SELECT 1 FROM gaps))sql");
  const std::optional<std::string> rules = db_.find<std::string>(R"sql(
    SELECT json_group_array(json_object(
        'id', coalesce(copy_of, pins.row), 'name', name, 'text', text, 'before', json(holds_calls),
        'project', pins.project, 'host', host, 'session', id))
      FROM pins LEFT JOIN sessions ON sessions.row = session
      WHERE holds_calls IS NOT NULL AND host IS NOT '' HAVING count(*) > 0)sql");
  const bool has_rules = write_copy(Paths{.state = db_.file().parent_path()}.rules(), rules);
  is_stale_ = !write_copy(backup_beside(db_.file()), text) || !has_rules;
  // It may hold what has been erased. The next call tries again.
  if (std::error_code ignored; is_stale_) fs::remove(backup_beside(db_.file()), ignored);
}

void restore_backup(Database& db, const fs::path& file) {
  const std::string text = text_of_backup(backup_beside(file));
  if (db.find<bool>("SELECT json_valid(?)", text) != true) return;
  // Such a session has no cursor, so its next hook reads the host's record from the start.
  db.run(R"sql(
    INSERT OR IGNORE INTO sessions (host, id, directory, project, parent, created, updated, recency)
    SELECT value ->> 'host', value ->> 'id', value ->> 'directory', value ->> 'project',
           value ->> 'parent', ?2, ?2, key + 1 FROM json_each(?1, '$.pins'))sql",
         text, current_time());
  db.run(R"sql(
    INSERT OR IGNORE INTO pins (project, session, name, author, text, file, real_path, holds_calls)
    SELECT iif(row IS NULL, value ->> 'project', NULL), row, value ->> 'name', value ->> 'author',
           value ->> 'text', value ->> 'file', value ->> 'real_path', value ->> 'before'
      FROM json_each(?1, '$.pins')
      LEFT JOIN sessions ON sessions.id = value ->> 'id' AND host = value ->> 'host'
      ORDER BY key)sql",
         text);
  db.run(
      "INSERT OR IGNORE INTO gaps SELECT value ->> 0, value ->> 1, 'closed'"
      " FROM json_each(?, '$.gaps')",
      text);
}

}  // namespace reprise::store
