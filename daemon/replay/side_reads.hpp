// Uses the database on other threads, each through a connection of its own. None of them writes.
#pragma once

#include <memory>
#include <string>

#include "daemon/background/jobs.hpp"
#include "daemon/store/database.hpp"

namespace reprise {

class SideReads {
 public:
  SideReads(Database& db, BackgroundJobs& jobs)
      : db_(db), file_(std::make_shared<const std::filesystem::path>(db.file())), jobs_(jobs) {}

  /// The answer of `query(Database&)`, as JSON. It must be the last job of its call.
  template <class Query>
  json::value answer(const Query& query) {
    if (db_.medium() == Medium::memory) return encode(query(db_));  // No other connection sees it.
    return std::move(*jobs_.compute("side read", [file = file_, query] {
      Database db(*file);
      const Transaction reading(db, Transaction::Intent::read);
      return std::make_shared<json::value>(encode(query(db)));
    }));
  }

  /// While one is, the write-ahead log cannot be emptied.
  [[nodiscard]] bool any_under_way() const { return file_.use_count() > 1; }

 private:
  Database& db_;
  std::shared_ptr<const std::filesystem::path> file_;  ///< Each job holds it.
  BackgroundJobs& jobs_;
};

}  // namespace reprise
