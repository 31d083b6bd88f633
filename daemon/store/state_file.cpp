#include "daemon/store/state_file.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/text/lines.hpp"
#include "daemon/store/backup.hpp"
#include "daemon/store/schema.hpp"

namespace reprise::store {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view damaged_mark = ".damaged-";

std::vector<std::string> damaged_files(const fs::path& file) {
  const std::string prefix = file.string().append(damaged_mark);
  std::vector<std::string> paths;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(file.parent_path(), error)) {
    if (entry.path().native().starts_with(prefix)) paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  return paths;
}

Database open_and_migrate(const fs::path& file) {
  Database database(file);
  const std::size_t format = format_of(database);
  if (format > latest_format()) {
    throw StorageError(file,
                       fmt::format("written by a newer Reprise (format {}; this one reads up "
                                   "to {}). Upgrade Reprise, or move the file away to start afresh",
                                   format, latest_format()));
  }
  if (format > 0 && !database.query("SELECT 1 FROM sqlite_schema WHERE name = 'totals'").next()) {
    throw StorageError(file,
                       "written by no release of Reprise. Move the file away to start afresh");
  }
  // A new file has nothing to lose, and setting it up would wait for the disk five times.
  if (format == 0) database.script("PRAGMA synchronous = OFF");
  // A fact changes a few short rows, and its commit writes and checksums the whole page of each.
  database.script(
      "PRAGMA page_size = 2048; PRAGMA wal_autocheckpoint = 2000;"
      "PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON;"
      "PRAGMA secure_delete = ON; PRAGMA journal_size_limit = 8000000");
  migrate(database, [&] {
    if (!database.file().empty()) restore_backup(database, file);
  });
  // NORMAL survives any crash of a process. A power cut may lose the last commits, not the file.
  database.script("PRAGMA synchronous = NORMAL");
  // Reads the schema and a first page, so that damage there shows now.
  database.run("SELECT max(recency) FROM sessions");
  return database;
}

}  // namespace

Database open(const fs::path& file) {
  try {
    return open_and_migrate(file);
  } catch (const StorageError& error) {
    if (!error.damaged()) throw;
  }
  move_aside(file);
  return open_and_migrate(file);
}

void move_aside(const fs::path& file) {
  const std::string aside = fmt::format("{}{}{}", file.string(), damaged_mark, current_time());
  for (const char* suffix : {"-wal", "-shm", ""}) {
    if (fs::exists(file.string() + suffix)) fs::rename(file.string() + suffix, aside + suffix);
  }
}

std::vector<Problem> moved_aside(const fs::path& file) {
  std::vector<Problem> problems;
  for (const std::string& path : damaged_files(file)) {
    if (path.ends_with("-wal") || path.ends_with("-shm")) continue;
    problems.push_back({path,
                        "this database was damaged, so it was moved here and a new one begun, "
                        "with the pins; delete it if you do not need it"});
  }
  return problems;
}

bool was_moved_aside_since(const fs::path& file, Timestamp time) {
  return std::ranges::any_of(damaged_files(file), [&](std::string_view path) {
    return parse_count(path.substr(file.native().size() + damaged_mark.size())) > time;
  });
}

void remove_moved_aside(const fs::path& file) {
  std::error_code ignored;
  for (const std::string& path : damaged_files(file)) fs::remove(path, ignored);
}

}  // namespace reprise::store
