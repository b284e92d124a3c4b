-- +goose Up
-- What a question offers to pick from, one to a line.
ALTER TABLE questions ADD COLUMN options TEXT NOT NULL DEFAULT '';
