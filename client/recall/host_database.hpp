// A host's own SQLite database, which is opened for reading only.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

struct sqlite3;
struct sqlite3_stmt;

namespace reprise {

class HostDatabase {
 public:
  /// One that cannot be prepared has no rows. `argument` must last as long as it does.
  class Query {
   public:
    Query(const HostDatabase& db, const char* sql, const std::string& argument);

    bool next();
    [[nodiscard]] std::string text(int column) const;

   private:
    std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
  };

  explicit HostDatabase(const std::filesystem::path& file);

 private:
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

}  // namespace reprise
