package server

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"errand/internal/rig"
	"errand/internal/store"
)

// BenchmarkLists times the API's lists with 1,000 runs stored and with 100,000, in turn. Each run has three steps and a file.
func BenchmarkLists(b *testing.B) {
	for name, database := range map[string]func(*testing.B) string{"SQLite": func(*testing.B) string { return "" }, "PostgreSQL": func(b *testing.B) string { return rig.NewPostgres(b).URL }} {
		b.Run(name, func(b *testing.B) {
			services := []running{filled(b, database(b), 1000), filled(b, database(b), 100_000)}
			for _, list := range []string{"runs", "runs?status=failed", "runs?before=500", "runs?schedule=daily", "schedules", "files", "approvals"} {
				var times [2][]time.Duration
				for i := range 400 {
					begun := time.Now()
					if reply := services[i%2].ask("GET /api/"+list, ""); !strings.HasPrefix(reply, "200") || list != "approvals" && len(reply) < 1000 {
						b.Fatal(reply)
					}
					times[i%2] = append(times[i%2], time.Since(begun))
				}
				slices.Sort(times[0])
				slices.Sort(times[1])
				b.Logf("%s: %s, %.2f times that at 1,000", list, times[1][100], times[1][100].Seconds()/times[0][100].Seconds())
			}
		})
	}
}

func filled(b *testing.B, database string, runs int) running {
	s := serve(b, database)
	s.ask("POST /api/schedules", `{"name": "daily", "job": {"task": "Look"}, "when": {"every": "7d"}}`)
	must(0, s.Store.Atomically(b.Context(), func(tx *store.Store) error {
		for _, statement := range []string{
			fmt.Sprintf(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < %d) INSERT INTO runs (door, task, url, status, schedule, started, ended)
				SELECT 'run', 'Task ' || i, '', CASE i %% 10 WHEN 0 THEN 'failed' ELSE 'done' END, CASE i %% 7 WHEN 0 THEN 'daily' ELSE '' END, %d, %[2]d FROM n`, runs, time.Now().UnixMilli()),
			`INSERT INTO entries (run, kind, name, input, output, started) SELECT id, 'tool', 'browser_click', '{}', '` + strings.Repeat("text ", 60) + `', 1 FROM runs, (SELECT 1 UNION SELECT 2 UNION SELECT 3) three`,
			`INSERT INTO files (run, path, listed, size, made) SELECT id, 'rows.csv', TRUE, 1, 1 FROM runs`,
			map[bool]string{true: `ANALYZE`, false: `SELECT 1`}[tx.Shared()], // as PostgreSQL does by itself within a minute
		} {
			must(tx.Tx().ExecContext(b.Context(), statement))
		}
		return nil
	}))
	return s
}
