// A second copy of what no host's record can rebuild: the pins and the gaps. It is a file beside
// the database, from which a new database begins. Another has the pins that hold calls, for the
// hooks.
#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "daemon/store/database.hpp"

namespace reprise::store {

class Backup {
 public:
  explicit Backup(Database& db);
  Backup(const Backup&) = delete;
  Backup& operator=(const Backup&) = delete;
  Backup(Backup&&) = delete;
  Backup& operator=(Backup&&) = delete;
  ~Backup() { db_.on_change(nullptr); }

  /// Writes the files, if a row that they hold has changed. No transaction may be open.
  void update();

 private:
  Database& db_;
  bool is_stale_ = true;
  std::function<void(std::string_view)> note_change_;
};

/// Fills an empty `db` from the backup of the database at `file`, if there is a usable one.
void restore_backup(Database& db, const std::filesystem::path& file);

}  // namespace reprise::store
