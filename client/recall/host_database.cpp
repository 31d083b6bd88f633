#include "client/recall/host_database.hpp"

#include <string_view>

#include <sqlite3.h>

namespace reprise {

HostDatabase::HostDatabase(const std::filesystem::path& file)
    : connection_(nullptr, sqlite3_close) {
  constexpr int patience_ms = 1000;
  sqlite3* opened = nullptr;
  sqlite3_open_v2(file.c_str(), &opened, SQLITE_OPEN_READONLY, nullptr);
  connection_.reset(opened);
  sqlite3_busy_timeout(opened, patience_ms);
}

HostDatabase::Query::Query(const HostDatabase& db, const char* sql, const std::string& argument)
    : statement_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  sqlite3_prepare_v2(db.connection_.get(), sql, -1, &prepared, nullptr);
  statement_.reset(prepared);
  sqlite3_bind_text(prepared, 1, argument.c_str(), -1, nullptr);
}

bool HostDatabase::Query::next() {
  return sqlite3_step(statement_.get()) == SQLITE_ROW;
}

std::string HostDatabase::Query::text(int column) const {
  const auto* data = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  const auto size = static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column));
  return std::string(std::string_view(data, size));
}

}  // namespace reprise
