-- +goose Up
-- The gate's words on a call, and the names of its pictures within the home folder: two JSON lists, or empty.
ALTER TABLE entries ADD COLUMN rulings TEXT NOT NULL DEFAULT '';
ALTER TABLE entries ADD COLUMN pictures TEXT NOT NULL DEFAULT '';

-- A question is here until its answer is taken, or it expires.
CREATE TABLE questions (
  id      INTEGER PRIMARY KEY AUTOINCREMENT,
  run     INTEGER NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  kind    TEXT NOT NULL,
  effect  TEXT NOT NULL,
  site    TEXT NOT NULL,
  subject TEXT NOT NULL, -- the same whenever the same action is asked about
  text    TEXT NOT NULL,
  picture TEXT NOT NULL,
  choices TEXT NOT NULL, -- a JSON list
  waiting BOOLEAN NOT NULL,
  asked   INTEGER NOT NULL,
  expires INTEGER NOT NULL,
  answer  TEXT NOT NULL DEFAULT '',
  reply   TEXT NOT NULL DEFAULT ''
);
