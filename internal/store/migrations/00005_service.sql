-- +goose Up
-- The processes that are alive. On PostgreSQL, seen is the latest heartbeat.
CREATE TABLE processes (
  name TEXT PRIMARY KEY,
  seen INTEGER NOT NULL
);

-- A run of the queue has a job, as JSON, and is 'queued' until a process takes it. tries counts how often one has.
ALTER TABLE runs ADD COLUMN process TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN job TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN tries INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN unwanted BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE runs ADD COLUMN report TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN schedule TEXT NOT NULL DEFAULT '';
CREATE INDEX runs_schedule ON runs (schedule, id) WHERE schedule != '';
CREATE INDEX runs_status ON runs (status, id);
DROP INDEX runs_running;

-- What runs have written. Only PostgreSQL holds the content: with SQLite it is at the path.
CREATE TABLE files (
  id      INTEGER PRIMARY KEY AUTOINCREMENT,
  run     INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  path    TEXT NOT NULL,
  listed  BOOLEAN NOT NULL, -- false for the journal's own pictures
  size    INTEGER NOT NULL,
  made    INTEGER NOT NULL,
  content BLOB,
  UNIQUE (run, path)
);

CREATE TABLE schedules (
  name       TEXT PRIMARY KEY,
  definition TEXT NOT NULL, -- JSON
  next       INTEGER,       -- NULL when no time is left
  paused     BOOLEAN NOT NULL DEFAULT FALSE,
  seen       TEXT NOT NULL DEFAULT '' -- what its last run found, to tell a change by
);

CREATE TABLE batches (
  id         INTEGER PRIMARY KEY AUTOINCREMENT,
  definition TEXT NOT NULL, -- JSON
  paused     BOOLEAN NOT NULL DEFAULT FALSE,
  made       INTEGER NOT NULL
);

-- A row is 'waiting', then 'running' once it has a run in the queue, and then has that run's status. It outlasts the run.
CREATE TABLE batch_rows (
  batch   INTEGER NOT NULL REFERENCES batches (id) ON DELETE CASCADE,
  number  INTEGER NOT NULL,
  site    TEXT NOT NULL,
  params  TEXT NOT NULL, -- JSON
  status  TEXT NOT NULL DEFAULT 'waiting',
  run     INTEGER NOT NULL DEFAULT 0,
  outputs TEXT NOT NULL DEFAULT '', -- JSON
  error   TEXT NOT NULL DEFAULT '',
  PRIMARY KEY (batch, number)
);
CREATE INDEX batch_rows_status ON batch_rows (batch, status, number, site);

-- No row of any batch begins on a site before this time.
CREATE TABLE site_turns (
  site TEXT PRIMARY KEY,
  next INTEGER NOT NULL
);

-- A notice stays until it has been delivered.
CREATE TABLE notices (
  id      INTEGER PRIMARY KEY AUTOINCREMENT,
  webhook TEXT NOT NULL, -- empty for the desktop
  content TEXT NOT NULL, -- JSON
  tries   INTEGER NOT NULL DEFAULT 0,
  error   TEXT NOT NULL DEFAULT '',
  made    INTEGER NOT NULL
);
