// A thin owner for SQLite. SQL is always a literal, and values are always bound.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <unordered_map>
#include <utility>

#include "proto/codec.hpp"
#include "proto/error.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace reprise {

/// `what()` is "file: cause".
class StorageError : public RpcError {
 public:
  StorageError(const std::string& file, const std::string& cause, bool damaged = false)
      : RpcError(ErrorCode::storage_failed, file + ": " + cause),
        cause_(cause),
        damaged_(damaged) {}

  [[nodiscard]] const std::string& cause() const { return cause_; }

  /// The file is no database, or a corrupt one.
  [[nodiscard]] bool damaged() const { return damaged_; }

 private:
  std::string cause_;
  bool damaged_;
};

/// One run of a prepared statement. An enum is stored by its name, and any other value that is
/// neither a number nor a string as JSON.
class Rows {
 public:
  explicit Rows(sqlite3_stmt* statement) : statement_(statement) {}

  template <class... Values>
  void bind_all(const Values&... values) {
    [[maybe_unused]] int index = 0;  // NOLINT(misc-const-correctness): so only with no values.
    (bind(++index, values), ...);
  }

  /// Moves to the next row and reads its columns, or returns false after the last.
  template <class... Columns>
  bool next(Columns&... columns) {
    if (!step()) return false;
    [[maybe_unused]] int index = 0;  // NOLINT(misc-const-correctness): so only with no values.
    (read(index++, columns), ...);
    return true;
  }

 private:
  template <class T>
  void bind(int index, const T& value) {
    if constexpr (codec::Optional<T>) {
      if (value) bind(index, *value);
    } else if constexpr (std::is_integral_v<T>) {
      bind_integer(index, static_cast<std::int64_t>(value));
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      bind_text(index, value);
    } else if constexpr (codec::Enum<T>) {
      bind_text(index, name_of(value));
    } else {
      bind_text(index, serialize_json(encode(value)));
    }
  }

  template <class T>
  void read(int index, T& value) const {
    if constexpr (codec::Optional<T>) {
      value.reset();
      if (!is_null(index)) read(index, value.emplace());
    } else if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(integer(index));
    } else if constexpr (std::is_same_v<T, std::string>) {
      value = text(index);
    } else if constexpr (codec::Enum<T>) {
      value = decode<T>(json::value(text(index)));
    } else {
      value = decode<T>(parse_json(text(index)));
    }
  }

  bool step();
  void bind_integer(int index, std::int64_t value);
  void bind_text(int index, std::string_view value);
  [[nodiscard]] bool is_null(int index) const;
  [[nodiscard]] std::int64_t integer(int index) const;
  [[nodiscard]] std::string_view text(int index) const;

  struct Reset {
    void operator()(sqlite3_stmt* statement) const;
  };
  std::unique_ptr<sqlite3_stmt, Reset> statement_;
};

/// A statement's text. Only a literal converts to it, which lets its address key the cache.
class Sql {
 public:
  consteval Sql(const char* text) : text_(text) {}  // NOLINT(*-explicit-*)
  [[nodiscard]] const char* text() const { return text_; }

 private:
  const char* text_;
};

enum class Medium : std::uint8_t { disk, memory };

/// A file, and on request a second database in memory. Every failure is a StorageError.
class Database {
 public:
  /// While it lives, statements go to that medium. Otherwise they go to the disk.
  class On {
   public:
    On(Database& database, Medium medium)
        : database_(database), earlier_(std::exchange(database.medium_, medium)) {}
    On(const On&) = delete;
    On& operator=(const On&) = delete;
    On(On&&) = delete;
    On& operator=(On&&) = delete;
    ~On() { database_.medium_ = earlier_; }

   private:
    Database& database_;
    Medium earlier_;
  };

  explicit Database(const std::filesystem::path& file) : disk_(connect(file)) {}

  void add_memory() { memory_ = connect(":memory:"); }
  [[nodiscard]] bool has_memory() const { return memory_.handle != nullptr; }
  [[nodiscard]] Medium medium() const { return medium_; }

  /// `listener` is given the table of each row that changes on the disk, unless that table is
  /// WITHOUT ROWID. It must not use this database, and must last until it is replaced by null.
  void on_change(std::function<void(std::string_view)>* listener) const;

  template <class... Values>
  Rows query(Sql sql, const Values&... values) {
    Rows rows(prepared(sql));
    rows.bind_all(values...);
    return rows;
  }

  /// Returns the number of rows changed.
  template <class... Values>
  std::int64_t run(Sql sql, const Values&... values) {
    query(sql, values...).next();
    return changes();
  }

  /// The first column of the first row, if there is a row.
  template <class T, class... Values>
  std::optional<T> find(Sql sql, const Values&... values) {
    T value{};
    if (!query(sql, values...).next(value)) return std::nullopt;
    return value;
  }

  /// Runs several statements, once.
  void script(const std::string& statements);

  [[nodiscard]] std::int64_t last_row() const;
  [[nodiscard]] std::filesystem::path file() const;

 private:
  friend class Transaction;

  struct Close {
    void operator()(sqlite3* connection) const;
    void operator()(sqlite3_stmt* statement) const;
  };

  struct Connection {
    std::unique_ptr<sqlite3, Close> handle;
    std::unordered_map<const char*, std::unique_ptr<sqlite3_stmt, Close>> statements;
  };

  static Connection connect(const std::filesystem::path& file);
  [[nodiscard]] sqlite3* handle() const;
  sqlite3_stmt* prepared(Sql sql);
  [[nodiscard]] std::int64_t changes() const;

  Connection disk_;
  Connection memory_;
  Medium medium_ = Medium::disk;
};

/// Rolls back unless committed.
class Transaction {
 public:
  /// `read` saves each statement of a query from taking and leaving the file's lock.
  enum class Intent : std::uint8_t { read, write };

  explicit Transaction(Database& database, Intent intent = Intent::write);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  Transaction(Transaction&&) = delete;
  Transaction& operator=(Transaction&&) = delete;
  ~Transaction();

  void commit();

 private:
  Database& database_;
  sqlite3_stmt* rollback_;  ///< Prepared early, as the destructor must not fail.
};

}  // namespace reprise
