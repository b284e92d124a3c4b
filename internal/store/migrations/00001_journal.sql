-- Times are milliseconds since 1970, in UTC.

-- +goose Up
CREATE TABLE runs (
  id         INTEGER PRIMARY KEY AUTOINCREMENT,
  door       TEXT NOT NULL,
  task       TEXT NOT NULL,
  url        TEXT NOT NULL,
  model      TEXT NOT NULL DEFAULT '',
  status     TEXT NOT NULL DEFAULT 'running',
  answer     TEXT NOT NULL DEFAULT '',
  error      TEXT NOT NULL DEFAULT '',
  screenshot TEXT NOT NULL DEFAULT '',
  started    INTEGER NOT NULL,
  ended      INTEGER
);
CREATE INDEX runs_running ON runs (id) WHERE status = 'running';

-- An entry is written before its call begins, and completed when the call ends.
CREATE TABLE entries (
  id            INTEGER PRIMARY KEY AUTOINCREMENT,
  run           INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  kind          TEXT NOT NULL, -- 'model' or 'tool'
  name          TEXT NOT NULL,
  input         TEXT NOT NULL,
  output        TEXT NOT NULL DEFAULT '',
  error         TEXT NOT NULL DEFAULT '',
  effect        TEXT NOT NULL DEFAULT '',
  decision      TEXT NOT NULL DEFAULT '',
  prompt_tokens INTEGER NOT NULL DEFAULT 0,
  output_tokens INTEGER NOT NULL DEFAULT 0,
  started       INTEGER NOT NULL,
  ended         INTEGER
);
CREATE INDEX entries_run ON entries (run, id);
