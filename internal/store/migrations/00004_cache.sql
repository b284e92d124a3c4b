-- +goose Up
-- The part of a prompt that the model's server did not read again, and whether that is only a guess.
ALTER TABLE entries ADD COLUMN cached_tokens INTEGER NOT NULL DEFAULT 0;
ALTER TABLE entries ADD COLUMN cache_guessed BOOLEAN NOT NULL DEFAULT FALSE;
