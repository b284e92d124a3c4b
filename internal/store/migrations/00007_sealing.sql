-- +goose Up
-- A job, a schedule, a batch or one of its rows may now be sealed, which an older errand cannot read.
SELECT 1;
