#include "daemon/store/database.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include "base/text/folding.hpp"

namespace reprise {
namespace {

/// SQLite's "disk I/O error" does not say that the disk is full.
std::string cause_of(int status, sqlite3* connection) {
  std::string cause = sqlite3_errmsg(connection);
  const int number = sqlite3_system_errno(connection);
  if ((status != SQLITE_IOERR && status != SQLITE_CANTOPEN) || number == 0) return cause;
  return fmt::format("{} ({})", cause, std::generic_category().message(number));
}

void check(int status, sqlite3* connection) {
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return;
  throw StorageError(sqlite3_db_filename(connection, "main"), cause_of(status, connection),
                     status == SQLITE_CORRUPT || status == SQLITE_NOTADB);
}

void check(int status, sqlite3_stmt* statement) {
  check(status, sqlite3_db_handle(statement));
}

std::string_view text_in(sqlite3_value* value) {
  const auto* bytes = static_cast<const char*>(sqlite3_value_blob(value));
  return {bytes, static_cast<std::size_t>(sqlite3_value_bytes(value))};
}

/// `holds(text, part)` in SQL, whose own functions know the letter case only of ASCII.
void holds_in_sql(sqlite3_context* call, int /*count*/, sqlite3_value** arguments) noexcept {
  sqlite3_result_int(call, holds(text_in(arguments[0]), text_in(arguments[1])) ? 1 : 0);
}

}  // namespace

bool Rows::step() {
  const int status = sqlite3_step(statement_.get());
  check(status, statement_.get());
  return status == SQLITE_ROW;
}

void Rows::bind_integer(int index, std::int64_t value) {
  check(sqlite3_bind_int64(statement_.get(), index, value), statement_.get());
}

void Rows::bind_text(int index, std::string_view value) {
  const char* bytes = value.empty() ? "" : value.data();  // A null pointer would bind NULL.
  check(sqlite3_bind_text64(statement_.get(), index, bytes, value.size(), SQLITE_TRANSIENT,
                            SQLITE_UTF8),
        statement_.get());
}

bool Rows::is_null(int index) const {
  return sqlite3_column_type(statement_.get(), index) == SQLITE_NULL;
}

std::int64_t Rows::integer(int index) const {
  return sqlite3_column_int64(statement_.get(), index);
}

std::string_view Rows::text(int index) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_.get(), index));
  return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), index))};
}

void Rows::Reset::operator()(sqlite3_stmt* statement) const {
  sqlite3_reset(statement);
  sqlite3_clear_bindings(statement);
}

Database::Connection Database::connect(const std::filesystem::path& file) {
  // Counting memory takes a lock at each allocation.
  [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  sqlite3* connection = nullptr;
  const int status =
      sqlite3_open_v2(file.c_str(), &connection,
                      SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
  Connection owner{.handle{connection, Close()}};
  if (status != SQLITE_OK) throw StorageError(file, cause_of(status, connection));
  // The daemon is the only writer. This rides out someone looking in with the sqlite3 shell.
  sqlite3_busy_timeout(connection, 100);
  check(sqlite3_create_function(connection, "holds", 2, SQLITE_UTF8, nullptr, holds_in_sql, nullptr,
                                nullptr),
        connection);
  return owner;
}

sqlite3* Database::handle() const {
  return (medium_ == Medium::disk ? disk_ : memory_).handle.get();
}

void Database::on_change(std::function<void(std::string_view)>* listener) const {
  const auto tell = [](void* told, int, const char*, const char* table, sqlite3_int64) {
    (*static_cast<decltype(listener)>(told))(table);
  };
  sqlite3_update_hook(disk_.handle.get(), listener != nullptr ? +tell : nullptr, listener);
}

void Database::script(const std::string& statements) {
  check(sqlite3_exec(handle(), statements.c_str(), nullptr, nullptr, nullptr), handle());
}

std::int64_t Database::last_row() const {
  return sqlite3_last_insert_rowid(handle());
}

std::filesystem::path Database::file() const {
  return sqlite3_db_filename(disk_.handle.get(), "main");
}

std::int64_t Database::changes() const {
  return sqlite3_changes64(handle());
}

sqlite3_stmt* Database::prepared(Sql sql) {
  auto& cached = (medium_ == Medium::disk ? disk_ : memory_).statements[sql.text()];
  if (!cached) {
    sqlite3_stmt* statement = nullptr;
    check(sqlite3_prepare_v3(handle(), sql.text(), -1, SQLITE_PREPARE_PERSISTENT, &statement,
                             nullptr),
          handle());
    cached.reset(statement);
  }
  return cached.get();
}

void Database::Close::operator()(sqlite3* connection) const {
  sqlite3_close_v2(connection);
}
void Database::Close::operator()(sqlite3_stmt* statement) const {
  sqlite3_finalize(statement);
}

Transaction::Transaction(Database& database, Intent intent)
    : database_(database), rollback_(database.prepared("ROLLBACK")) {
  database_.run(intent == Intent::write ? Sql("BEGIN IMMEDIATE") : Sql("BEGIN"));
}

Transaction::~Transaction() {
  sqlite3* connection = sqlite3_db_handle(rollback_);
  if (sqlite3_get_autocommit(connection) != 0) return;
  sqlite3_step(rollback_);
  sqlite3_reset(rollback_);
}

void Transaction::commit() {
  database_.run("COMMIT");
}

}  // namespace reprise
