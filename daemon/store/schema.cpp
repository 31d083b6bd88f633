#include "daemon/store/schema.hpp"

#include <array>

#include <fmt/core.h>

namespace reprise::store {
namespace {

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
CREATE INDEX sessions_by_host ON sessions (host, recency);
CREATE INDEX sessions_by_parent ON sessions (parent, host) WHERE parent IS NOT NULL;

-- One row.
CREATE TABLE totals (
  sessions INTEGER NOT NULL,                   -- Because count(*) reads a whole index.
  removed  INTEGER NOT NULL                    -- Since the file was last rewritten.
) STRICT;
INSERT INTO totals VALUES (0, 0);
CREATE TRIGGER count_session AFTER INSERT ON sessions
BEGIN UPDATE totals SET sessions = sessions + 1; END;
CREATE TRIGGER uncount_session AFTER DELETE ON sessions
BEGIN UPDATE totals SET sessions = sessions - 1, removed = removed + 1; END;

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
  call    TEXT,                                -- The call whose answer carried it.
  superseded INTEGER NOT NULL DEFAULT 0        -- Its skill has been loaded or unloaded since.
) STRICT;
CREATE INDEX injections_by_epoch ON injections (session, epoch, state);

-- Nearly every fact writes to these three, and each index would add a page to its commit.
CREATE TABLE keys (
  session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  method  TEXT NOT NULL,
  key     TEXT NOT NULL,
  PRIMARY KEY (session, method, key)
) STRICT, WITHOUT ROWID;
CREATE TABLE calls (
  session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  call    TEXT NOT NULL,
  time    INTEGER NOT NULL,                    -- When it was answered.
  method  TEXT NOT NULL,
  answer  TEXT NOT NULL,                       -- JSON, with an id for each injection
  PRIMARY KEY (session, call)
) STRICT, WITHOUT ROWID;
CREATE TABLE usage (
  session   INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  auxiliary INTEGER NOT NULL,
  epoch     INTEGER NOT NULL,
  number    INTEGER NOT NULL,
  key       TEXT,
  time      INTEGER NOT NULL,
  input     INTEGER NOT NULL,
  output    INTEGER NOT NULL,
  cached    INTEGER NOT NULL,
  PRIMARY KEY (session, auxiliary, epoch, number),
  UNIQUE (session, key)
) STRICT, WITHOUT ROWID;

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
-- How a session stood before the compaction that began `epoch`, its latest.
CREATE TABLE checkpoints (
  session    INTEGER PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
  epoch      INTEGER NOT NULL,
  checkpoint TEXT NOT NULL                     -- JSON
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

// `memories` holds each session's Context, and `moved_on` is Session::active_since_compaction. To
// rename them would add a tenth to the first start.
constexpr const char* format_2 = R"sql(
ALTER TABLE pins ADD copy_of INTEGER;          -- For a fork's copy: the row of the first original.
ALTER TABLE sessions ADD setup TEXT NOT NULL DEFAULT '{}';  -- JSON
ALTER TABLE sessions ADD compacted_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sessions ADD turn_has_activity INTEGER NOT NULL DEFAULT 0;
ALTER TABLE skills ADD observed TEXT;          -- JSON
ALTER TABLE skills ADD first_given INTEGER NOT NULL DEFAULT 0;
ALTER TABLE skills ADD last_given INTEGER NOT NULL DEFAULT 0;
ALTER TABLE skills ADD idle_epochs INTEGER NOT NULL DEFAULT 0;
ALTER TABLE skills ADD carried_over INTEGER NOT NULL DEFAULT 0;
ALTER TABLE injections ADD path TEXT;
ALTER TABLE sessions ADD recall_tool TEXT NOT NULL DEFAULT '';
ALTER TABLE sessions ADD compacts_at INTEGER;
ALTER TABLE sessions ADD has_begun INTEGER NOT NULL DEFAULT 0;
UPDATE sessions SET has_begun = setup_complete;
ALTER TABLE sessions ADD branch TEXT;
ALTER TABLE usage ADD model TEXT;
ALTER TABLE usage ADD context INTEGER;         -- If it is not input + output.
ALTER TABLE memories ADD held TEXT NOT NULL DEFAULT '[]';  -- JSON
UPDATE tasks SET task = json_set(task, '$.subagents', json_array());

-- What the user has typed.
CREATE TABLE messages (
  session      INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  id           TEXT NOT NULL,
  at           INTEGER NOT NULL,
  text         TEXT NOT NULL,
  fingerprint  TEXT NOT NULL,
  fidelity     TEXT NOT NULL,
  joins_turn   INTEGER NOT NULL,
  carried_over INTEGER NOT NULL,
  unfinished   INTEGER NOT NULL,
  pin          TEXT,
  unpinned     TEXT,                           -- JSON
  UNIQUE (session, id)
) STRICT;
CREATE INDEX messages_by_time ON messages (session, at);

-- The rest of a session's thread.
CREATE TABLE threads (
  session    INTEGER PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
  turn_ended INTEGER NOT NULL DEFAULT 0,
  undone     TEXT NOT NULL DEFAULT '[]',       -- JSON
  origin     TEXT,                             -- JSON
  continued  TEXT                              -- JSON: the record of taking that over
) STRICT;

-- The user is to be told how `epoch` began.
CREATE TABLE announcements (
  session INTEGER PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
  epoch   INTEGER NOT NULL,
  call    TEXT                                 -- The call whose answer has done so.
) STRICT;

-- Work that waits for a project's next new session.
CREATE TABLE continuations (
  project TEXT PRIMARY KEY,
  session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  to_host TEXT,
  time    INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
-- The task as it stood before each of the latest turns that changed it.
CREATE TABLE earlier_tasks (
  session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  until   INTEGER NOT NULL,
  task    TEXT NOT NULL,                       -- JSON
  PRIMARY KEY (session, until)
) STRICT;
ALTER TABLE checkpoints ADD listed INTEGER;    -- texts: in place of the JSON's
-- Calls of MCP tools that a session's hook has seen, and the server has not yet.
CREATE TABLE claims (
  session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  claim   TEXT NOT NULL,
  id      TEXT,
  time    INTEGER NOT NULL
) STRICT;
CREATE INDEX claims_by_session ON claims (session);
ALTER TABLE totals ADD days TEXT NOT NULL DEFAULT '[]';  -- JSON: when retention last ran
UPDATE totals SET days = (SELECT json_array(max(updated)) FROM sessions) WHERE sessions > 0;
)sql";

constexpr const char* format_3 = R"sql(
ALTER TABLE sessions ADD tracker TEXT;         -- JSON
UPDATE sessions SET bookmark = json_insert(bookmark, '$.transcript', bookmark ->> 'promised')
  WHERE bookmark ->> 'promised' IS NOT NULL;

ALTER TABLE messages ADD form TEXT NOT NULL DEFAULT 'prompt';
ALTER TABLE messages ADD about TEXT;
ALTER TABLE messages ADD ending TEXT;
UPDATE messages SET ending = 'unfinished' WHERE unfinished;
ALTER TABLE messages ADD led_to_work INTEGER NOT NULL DEFAULT 0;

UPDATE tasks SET task = json_patch(task, '{"reads": [], "commits": [], "checks": [], "dropped":
  {"files": 0, "reads": 0, "commits": 0, "checks": 0, "jobs": 0, "subagents": 0}}');
UPDATE earlier_tasks SET task = json_patch(task, '{"reads": [], "commits": [], "checks": [], "dropped":
  {"files": 0, "reads": 0, "commits": 0, "checks": 0, "jobs": 0, "subagents": 0}}');

ALTER TABLE sessions ADD attended INTEGER;
ALTER TABLE sessions ADD notice TEXT;
ALTER TABLE pins ADD holds_calls TEXT;         -- JSON

-- How many calls each pin has held, by its id.
CREATE TABLE holds (
  pin   INTEGER PRIMARY KEY,
  count INTEGER NOT NULL
) STRICT;
ALTER TABLE threads ADD standing TEXT;         -- JSON

-- Work that waits for the session that shows its ticket.
CREATE TABLE tickets (
  ticket  TEXT PRIMARY KEY,
  session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  time    INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- To count a session's compactions without reading their rows, which may be long.
CREATE INDEX compactions_by_undone ON compactions (session, undone);

-- The points in a host's record that an event may name.
CREATE TABLE marks (
  session  INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  hash     INTEGER NOT NULL,                   -- Of its name.
  position INTEGER NOT NULL,
  PRIMARY KEY (session, hash)
) STRICT, WITHOUT ROWID;

CREATE TABLE skipped_rows (
  session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
  cause   TEXT NOT NULL,
  kind    TEXT NOT NULL,
  count   INTEGER NOT NULL,
  time    INTEGER NOT NULL,                    -- When the latest was read.
  PRIMARY KEY (session, cause, kind)
) STRICT, WITHOUT ROWID;

-- The part of a host's record that must not be stored. It outlives its session.
CREATE TABLE gaps (
  hash  INTEGER PRIMARY KEY,                   -- As in `forgotten`.
  until INTEGER NOT NULL,
  stage TEXT NOT NULL
) STRICT;
INSERT INTO gaps SELECT hash, time, 'closed' FROM forgotten;

-- Where the daemon has seen a session's transcript.
CREATE TABLE transcripts (
  session  INTEGER PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
  path     TEXT NOT NULL,
  sighting TEXT NOT NULL                       -- JSON
) STRICT;
)sql";

/// Entry N takes format N to N + 1, and `user_version` is the format. A released entry is frozen.
constexpr std::array migrations{format_1, format_2, format_3};

}  // namespace

std::size_t latest_format() {
  return migrations.size();
}

std::size_t format_of(Database& db) {
  return db.find<std::size_t>("PRAGMA user_version").value_or(0);
}

void migrate(Database& db, const std::function<void()>& fill_new) {
  const std::size_t format = format_of(db);
  if (format >= latest_format()) return;
  Transaction transaction(db);
  for (std::size_t from = format; from < latest_format(); ++from) db.script(migrations.at(from));
  db.script(fmt::format("PRAGMA user_version = {}", latest_format()));
  if (format == 0 && fill_new) fill_new();
  transaction.commit();
}

}  // namespace reprise::store
