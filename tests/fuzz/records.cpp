// The input's first line names a host. The rest is that host's record of a session, as recall reads
// it. For OpenCode each line is a part of a message, and those of the user begin with `>`.
#include <memory>
#include <string>

#include <sqlite3.h>

#include "base/text/lines.hpp"
#include "base/text/utf8.hpp"
#include "client/recall/reader.hpp"
#include "client/transcript/reader.hpp"
#include "tests/fuzz/checks.hpp"
#include "tests/fuzz/home.hpp"
#include "tests/fuzz/targets.hpp"

namespace reprise::fuzz {
namespace {

class Tally final : public EventSink {
 public:
  explicit Tally(bool wants_rows) : wants_rows_(wants_rows) {}

  bool next_row(std::string_view /*bytes*/) override {
    ++rows;
    return wants_rows_;
  }

  void add(Event event) override {
    const std::optional<Entry> entry = entry_of(std::move(event));
    if (!entry) return;
    require(rows > 0, "an entry is in a row", entry->text);
    require(is_valid_utf8(PlacedEntry{*entry}.part(0, entry->text.size())), "an excerpt is UTF-8");
  }

  std::int64_t rows = 0;

 private:
  bool wants_rows_;
};

void write_opencode_database(const fs::path& file, const std::string& id, std::string_view parts) {
  sqlite3* opened = nullptr;
  sqlite3_open(file.c_str(), &opened);
  const std::unique_ptr<sqlite3, decltype(&sqlite3_close)> db(opened, sqlite3_close);
  const auto run = [&](const char* format, auto... values) {
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-vararg): it is how SQLite quotes a text.
    const std::unique_ptr<char, decltype(&sqlite3_free)> sql(sqlite3_mprintf(format, values...),
                                                             sqlite3_free);
    require(sqlite3_exec(db.get(), sql.get(), nullptr, nullptr, nullptr) == SQLITE_OK,
            "the database is written", sql.get());
  };
  run(R"(PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
         CREATE TABLE part (id INTEGER PRIMARY KEY, message_id, data);
         CREATE TABLE session (id, directory, parent_id, time_updated);
         INSERT INTO session VALUES (%Q, '/project', NULL, 1);
         CREATE TABLE message (id, session_id, time_created, data);
         INSERT INTO message VALUES (1, %Q, 1, '{"role":"user"}'), (0, %Q, 2, '{"role":"assistant"}'))",
      id.c_str(), id.c_str(), id.c_str());
  while (!parts.empty()) {
    const std::string line(take_line(parts));
    const std::size_t by_user = line.starts_with('>') ? 1 : 0;
    run("INSERT INTO part VALUES (NULL, %d, %Q)", static_cast<int>(by_user),
        line.substr(by_user).c_str());
  }
}

}  // namespace

void records(std::string_view input) {
  const std::string_view host = take_line(input);
  for (const RecordFormat* format : all_formats()) {
    if (format->host != host) continue;
    const Home home;
    const fs::path file = home.path() / "record";
    const RecordFile record{disk(), file, home.path(), file.string() + "#Bot", ""};
    host == "opencode" ? write_opencode_database(file, record.session, input)
                       : home.write(file, input);

    Tally of_all(true);
    Tally of_prompts(false);
    require(format->read(record, of_all) == format->read(record, of_prompts) &&
                of_all.rows == of_prompts.rows,
            "a place is the same, whichever rows are looked at");
  }
}

}  // namespace reprise::fuzz
