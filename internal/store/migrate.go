package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"strings"

	"github.com/pressly/goose/v3"
)

//go:embed migrations/*.sql
var migrations embed.FS

// The migrations are written for SQLite, and need only these replacements for PostgreSQL.
var toPostgres = strings.NewReplacer("INTEGER PRIMARY KEY AUTOINCREMENT", "BIGSERIAL PRIMARY KEY", "INTEGER", "BIGINT", "BLOB", "BYTEA")

// Format is the version of the database that this errand writes, and the newest that it reads.
func Format() int {
	files, _ := migrations.ReadDir("migrations") // they are embedded
	return len(files)
}

func (s *Store) migrate(ctx context.Context) error {
	files, _ := migrations.ReadDir("migrations") // they are embedded
	var steps []*goose.Migration
	for i, file := range files {
		steps = append(steps, goose.NewGoMigration(int64(i+1), &goose.GoFunc{RunTx: func(ctx context.Context, tx *sql.Tx) error {
			text, _ := migrations.ReadFile("migrations/" + file.Name())
			_, err := tx.ExecContext(ctx, either(s, string(text), toPostgres.Replace(string(text))))
			return err
		}}, nil))
	}
	provider, err := goose.NewProvider(either(s, goose.DialectSQLite3, goose.DialectPostgres), s.db, nil, goose.WithGoMigrations(steps...))
	if err != nil {
		return err
	}
	current, latest, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if current > latest {
		return fmt.Errorf("a newer errand wrote it (format %d; this one reads %d): upgrade errand", current, latest)
	}
	_, err = provider.Up(ctx)
	return err
}
