-- +goose Up
-- The row of a list that a call was a step for. Checkpoints now hold such rows too, which an older errand would do twice.
ALTER TABLE entries ADD COLUMN list_row TEXT NOT NULL DEFAULT '';
