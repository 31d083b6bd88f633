#include "daemon/store/schema.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "proto/clock.hpp"

namespace reprise::store {
namespace {

namespace fs = std::filesystem;

constexpr const char* format_1 = R"sql(
CREATE TABLE sessions (
  row              INTEGER PRIMARY KEY,
  host             TEXT NOT NULL,
  id               TEXT NOT NULL,
  directory        TEXT NOT NULL DEFAULT '',
  project          TEXT NOT NULL DEFAULT '',
  parent           TEXT,
  model            TEXT,                       -- JSON
  agent            TEXT,
  context_window   INTEGER,
  superpowers      INTEGER,
  denied_skills    TEXT NOT NULL DEFAULT '[]', -- JSON
  listed_skills    TEXT,                       -- JSON
  trusted          INTEGER NOT NULL DEFAULT 1,
  bookmark         TEXT,                       -- JSON
  setup_complete   INTEGER NOT NULL DEFAULT 0,
  epoch            INTEGER NOT NULL DEFAULT 0,
  compaction_key   TEXT,
  compacting_since INTEGER,
  asked_to_compact INTEGER NOT NULL DEFAULT 0,
  failure          TEXT,                       -- JSON
  failures_in_a_row INTEGER NOT NULL DEFAULT 0,
  moved_on         INTEGER NOT NULL DEFAULT 1,
  context_tokens   INTEGER,
  estimated        INTEGER,
  input_tokens     INTEGER NOT NULL DEFAULT 0, -- These three are the sums of its usage rows.
  output_tokens    INTEGER NOT NULL DEFAULT 0,
  cached_tokens    INTEGER NOT NULL DEFAULT 0,
  created          INTEGER NOT NULL,
  updated          INTEGER NOT NULL,
  resumed          INTEGER,
  recency          INTEGER NOT NULL UNIQUE,    -- Orders by last activity, whatever the clock does.
  UNIQUE (id, host)
) STRICT;
CREATE INDEX sessions_by_project ON sessions (project, recency);
CREATE INDEX sessions_by_parent ON sessions (parent, host) WHERE parent IS NOT NULL;

-- Each distinct text is stored once, and goes with the last session that used it.
CREATE TABLE texts (
  row  INTEGER PRIMARY KEY,
  hash INTEGER NOT NULL,
  text TEXT NOT NULL
) STRICT;
CREATE INDEX texts_by_hash ON texts (hash);
CREATE TABLE text_users (
  session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  text    INTEGER NOT NULL,
  PRIMARY KEY (session, text)
) STRICT, WITHOUT ROWID;
CREATE INDEX text_users_by_text ON text_users (text);
CREATE TRIGGER release_text AFTER DELETE ON text_users
WHEN NOT EXISTS (SELECT 1 FROM text_users WHERE text = OLD.text)
BEGIN DELETE FROM texts WHERE row = OLD.text; END;

CREATE TABLE memories (
  session           INTEGER PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
  listed            INTEGER NOT NULL,          -- texts: one name a line
  bootstrap_settled INTEGER NOT NULL,
  spent             INTEGER NOT NULL,
  pins              TEXT NOT NULL,             -- JSON: rows of pins
  pin_problems      TEXT NOT NULL,             -- The same.
  suggested         TEXT NOT NULL              -- JSON: names
) STRICT;
CREATE TABLE tasks (
  session INTEGER PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
  task    TEXT NOT NULL                        -- JSON
) STRICT;
CREATE TABLE pins (
  row       INTEGER PRIMARY KEY AUTOINCREMENT,
  project   TEXT,                              -- One of these two.
  session   INTEGER REFERENCES sessions ON DELETE CASCADE,
  name      TEXT NOT NULL,
  author    TEXT NOT NULL,
  text      TEXT,                              -- One of these two.
  file      TEXT,
  real_path TEXT NOT NULL
) STRICT;
CREATE INDEX pins_by_project ON pins (project);
CREATE INDEX pins_by_session ON pins (session);
CREATE TABLE skills (
  session  INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  position INTEGER NOT NULL,
  name     TEXT NOT NULL,
  path     TEXT NOT NULL,
  folder   TEXT NOT NULL,
  body     INTEGER NOT NULL,                   -- texts
  scripts  TEXT NOT NULL,                      -- JSON
  files    TEXT NOT NULL,                      -- JSON
  one_shot INTEGER NOT NULL,
  crlf     INTEGER NOT NULL,
  state    TEXT NOT NULL,
  host_copy TEXT NOT NULL,
  from_host INTEGER NOT NULL,
  PRIMARY KEY (session, position)
) STRICT;

CREATE TABLE injections (
  row     INTEGER PRIMARY KEY AUTOINCREMENT,
  session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  epoch   INTEGER NOT NULL,
  anchor  TEXT,
  kind    TEXT NOT NULL,
  name    TEXT,
  text    INTEGER NOT NULL,                    -- texts
  tokens  INTEGER NOT NULL,
  part    INTEGER,
  opening INTEGER NOT NULL,                    -- Part of the replay that began its epoch.
  state   TEXT NOT NULL,
  changed INTEGER,                             -- When its state last did.
  call    TEXT                                 -- The call whose answer carried it.
) STRICT;
CREATE INDEX injections_by_epoch ON injections (session, epoch, state);

CREATE TABLE keys (
  session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  method  TEXT NOT NULL,
  key     TEXT NOT NULL,
  PRIMARY KEY (session, method, key)
) STRICT, WITHOUT ROWID;
CREATE TABLE calls (
  session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  number  INTEGER NOT NULL,
  call    TEXT NOT NULL,
  method  TEXT NOT NULL,
  answer  TEXT NOT NULL,                       -- JSON, with an id for each injection
  PRIMARY KEY (session, number),
  UNIQUE (session, call)
) STRICT, WITHOUT ROWID;

CREATE TABLE usage (
  row       INTEGER PRIMARY KEY,
  session   INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  key       TEXT,
  epoch     INTEGER NOT NULL,
  time      INTEGER NOT NULL,
  input     INTEGER NOT NULL,
  output    INTEGER NOT NULL,
  cached    INTEGER NOT NULL,
  auxiliary INTEGER NOT NULL,
  UNIQUE (session, key)
) STRICT;
CREATE INDEX usage_by_epoch ON usage (session, epoch, auxiliary);

CREATE TABLE compactions (
  session       INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  epoch         INTEGER NOT NULL,
  key           TEXT,
  time          INTEGER NOT NULL,
  tokens_before INTEGER,
  omitted       TEXT NOT NULL,                 -- JSON
  planned_for   TEXT NOT NULL,                 -- The window and permissions that its replay suits.
  inferred      INTEGER NOT NULL,
  undone        INTEGER NOT NULL DEFAULT 0,
  confirmed     INTEGER,
  missing       TEXT NOT NULL DEFAULT '[]',    -- JSON
  summary       INTEGER,                       -- texts
  PRIMARY KEY (session, epoch)
) STRICT;
CREATE TABLE failures (
  session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  time    INTEGER NOT NULL,
  reason  TEXT NOT NULL
) STRICT;
CREATE INDEX failures_by_session ON failures (session);

-- When a session was deleted, so that a late fact from before then cannot bring it back.
CREATE TABLE forgotten (
  hash INTEGER PRIMARY KEY,                    -- Of its host and id, which must not remain.
  time INTEGER NOT NULL
) STRICT;
CREATE INDEX forgotten_by_time ON forgotten (time);
)sql";

/// Entry N takes format N to N + 1, and `user_version` is the format. A released entry is frozen.
constexpr std::array migrations{format_1};

constexpr std::string_view damaged_mark = ".damaged-";

Database open_and_migrate(const fs::path& file) {
  Database database(file);
  const auto format = database.find<std::size_t>("PRAGMA user_version").value_or(0);
  if (format > migrations.size()) {
    throw StorageError(
        fmt::format("{}: written by a newer Reprise (format {}; this one reads up to {}). Upgrade "
                    "Reprise, or move the file away to start afresh",
                    file.string(), format, migrations.size()),
        false);
  }
  // NORMAL survives any crash of a process. A power cut may lose the last commits, not the file.
  database.script(
      "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA foreign_keys = ON;"
      "PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY");
  for (std::size_t from = format; from < migrations.size(); ++from) {
    Transaction transaction(database);
    database.script(migrations.at(from));
    database.script(fmt::format("PRAGMA user_version = {}", from + 1));
    transaction.commit();
  }
  // Reads the schema and a first page, so that damage there shows now.
  database.run("SELECT max(recency) FROM sessions");
  return database;
}

void move_aside(const fs::path& file) {
  const std::string aside = fmt::format("{}{}{}", file.string(), damaged_mark, current_time());
  for (const char* suffix : {"-wal", "-shm", ""}) {
    if (fs::exists(file.string() + suffix)) fs::rename(file.string() + suffix, aside + suffix);
  }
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

std::vector<Problem> moved_aside(const fs::path& file) {
  const std::string prefix = file.string().append(damaged_mark);
  std::vector<Problem> problems;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator(file.parent_path(), error)) {
    const std::string& path = entry.path().native();
    if (!path.starts_with(prefix) || path.ends_with("-wal") || path.ends_with("-shm")) continue;
    problems.push_back({path,
                        "this database was damaged, so it was moved here and a new one begun; "
                        "delete it if you do not need it"});
  }
  std::ranges::sort(problems, {}, &Problem::path);
  return problems;
}

}  // namespace reprise::store
