package rig

import (
	"context"
	"errors"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"errand/internal/system/child"
)

// Postgres is a server of the test's own.
type Postgres struct {
	URL string

	t                    testing.TB
	programs, data, port string
	process              *child.Process
}

// NewPostgres runs an empty server until the test ends.
func NewPostgres(t testing.TB) *Postgres {
	t.Helper()
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // Debian's is not on the PATH
	if onPath, err := exec.LookPath("initdb"); err == nil {
		found = append(found, onPath)
	} else if found == nil {
		t.Fatal("PostgreSQL is not installed (`make test` installs it on Debian)")
	}
	folder, err := os.MkdirTemp("", "errand-postgres") // the test's own is closed to other users
	if err = errors.Join(err, os.Chmod(folder, 0o777)); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	free, _ := url.Parse(DeadURL())
	p := &Postgres{URL: "postgres://errand@" + free.Host + "/postgres?sslmode=disable", t: t, programs: filepath.Dir(found[len(found)-1]), data: filepath.Join(folder, "data"), port: free.Port()}
	if output, err := p.command("initdb", "--no-sync", "--auth=trust", "--username=errand", "--encoding=UTF8", "--no-locale").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	p.Start()
	t.Cleanup(p.Stop)
	return p
}

func (p *Postgres) command(name string, args ...string) *exec.Cmd {
	words := append([]string{filepath.Join(p.programs, name), "-D", p.data}, args...)
	if os.Geteuid() == 0 { // as which it does not run
		words = append([]string{"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"}, words...)
	}
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Dir = filepath.Dir(p.data)
	return cmd
}

// Start starts it again after Stop, and returns when it answers.
func (p *Postgres) Start() {
	p.t.Helper()
	var err error
	if p.process, err = child.Start(p.command("postgres", "-h", "127.0.0.1", "-p", p.port, "-k", ""), ""); err != nil {
		p.t.Fatal(err)
	}
	Eventually(p.t, "PostgreSQL", func() bool {
		connection, err := pgconn.Connect(context.Background(), p.URL)
		return err == nil && connection.Close(context.Background()) == nil
	})
}

// Stop ends it with no warning to its clients, as a crash does.
func (p *Postgres) Stop() {
	_ = p.command("pg_ctl", "stop", "--mode=immediate", "--no-wait").Run() // it is killed anyway
	p.process.Stop(10 * time.Second)
}

// EachDatabase runs a test on SQLite, whose address is empty, and on PostgreSQL.
func EachDatabase(t *testing.T, test func(t *testing.T, address string)) {
	t.Parallel()
	t.Run("SQLite", func(t *testing.T) {
		t.Parallel()
		test(t, "")
	})
	t.Run("PostgreSQL", func(t *testing.T) {
		t.Parallel()
		test(t, NewPostgres(t).URL)
	})
}
