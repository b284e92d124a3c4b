-- +goose Up
-- What has come of each row of a spreadsheet or a list that a workflow was run for. It outlasts the runs,
-- since it is what keeps a row from being done twice. See RowRecord.
CREATE TABLE row_records (
  id       INTEGER PRIMARY KEY AUTOINCREMENT,
  workflow TEXT NOT NULL,
  job      TEXT NOT NULL,
  row_key  TEXT NOT NULL,
  digest   TEXT NOT NULL,
  outcome  TEXT NOT NULL,
  details  TEXT NOT NULL,
  gone     BOOLEAN NOT NULL,
  run      INTEGER NOT NULL,
  changed  INTEGER NOT NULL,
  UNIQUE (job, row_key)
);
CREATE INDEX row_records_by_workflow ON row_records (workflow);
CREATE INDEX row_records_by_run ON row_records (run);

-- The run that has last taken each such job. No other takes it while that one is running.
CREATE TABLE row_jobs (
  job TEXT PRIMARY KEY,
  run INTEGER NOT NULL
);
