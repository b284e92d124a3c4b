-- +goose Up
-- What a tool's call did, as JSON. It is empty for a tool that is not the browser's.
ALTER TABLE entries ADD COLUMN trace TEXT NOT NULL DEFAULT '';

-- What goes with workflows, other than the person's own files. The shelf says what kind of thing
-- each is: see package library.
CREATE TABLE documents (
  shelf   TEXT NOT NULL,
  name    TEXT NOT NULL,
  content TEXT NOT NULL,
  changed INTEGER NOT NULL,
  PRIMARY KEY (shelf, name)
);

-- How far a run of a workflow has got, as JSON, for as long as it can be resumed.
CREATE TABLE checkpoints (
  run   INTEGER PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
  state TEXT NOT NULL
);
