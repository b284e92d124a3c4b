package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"errand/internal/browser"
	"errand/internal/door/server"
	"errand/internal/door/webguard"
	"errand/internal/service"
	"errand/internal/service/jobs"
	"errand/internal/store"
)

const (
	defaultPort = "7327"
	// minToken is the shortest token for a service that other machines can reach.
	minToken = 16
)

// workerFlags holds the flags of a process that runs the queue's jobs.
type workerFlags struct {
	flags
	contexts int
	idle     time.Duration
}

func (w *workerFlags) add(set *pflag.FlagSet) {
	set.IntVar(&w.contexts, "contexts", jobs.DefaultContexts, "how many rows of batches are done at once")
	set.DurationVar(&w.idle, "idle", jobs.DefaultIdle, "how long the browser stays open after the last run")
	w.addBrowser(set)
	w.addModel(set)
}

// withWorker runs use with a worker that has not started.
func (a *app) withWorker(ctx context.Context, f *workerFlags, role jobs.Role, use func(*jobs.Worker) error) error {
	options, err := a.optionsOf(&f.flags)
	if err != nil {
		return err
	}
	if f.contexts < 1 || f.contexts > 64 || f.idle < 0 {
		return usagef("--contexts is from 1 to 64, and --idle cannot be negative")
	}
	journal, err := store.Connect(ctx, a.home, a.database)
	if err != nil {
		return err
	}
	defer journal.Close()
	queue, err := jobs.Open(ctx, journal)
	if err != nil {
		return err
	}
	var speaking sync.Mutex
	w := &jobs.Worker{Queue: queue, Engines: jobs.NewEngines(journal, options, f.idle), Role: role, Contexts: f.contexts, Log: func(text string) {
		speaking.Lock()
		defer speaking.Unlock()
		fmt.Fprintln(a.stderr, time.Now().Format(time.DateTime), printable(text))
	}}
	if browser.HasDisplay() {
		w.Desktop = showOnDesktop
	}
	defer w.Engines.Close()
	if err := w.Engines.Check(ctx); err != nil {
		return err
	}
	return use(w)
}

func (a *app) serveCommand() *cobra.Command {
	var f workerFlags
	var s server.Server
	var listen string
	cmd := newCommand("serve", "Run the service: the queue, schedules and watches, the HTTP API and the console")
	cmd.RunE = command(func(ctx context.Context, _ []string) error {
		release, err := service.Claim(ctx, a.home)
		if err != nil {
			return err
		}
		defer release()
		listener, err := a.listen(listen, &s.Token)
		if err != nil {
			return err
		}
		defer listener.Close()
		return a.withWorker(ctx, &f, jobs.Service, func(w *jobs.Worker) error {
			s.Worker, s.SaveModel = w, a.saveModel
			return a.serve(ctx, &s, listener)
		})
	})
	cmd.Flags().StringVar(&listen, "listen", "127.0.0.1:"+defaultPort, "`HOST:PORT` to serve on; port 0 picks a free one")
	cmd.Flags().StringVar(&s.Token, "token", "", "bearer `token` of the API; better given as ERRAND_TOKEN (default one that is made at the first start)")
	cmd.Flags().StringSliceVar(&s.Hosts, "allowed-hosts", nil, "`names` by which it may be reached, beside localhost and IP addresses")
	f.add(cmd.Flags())
	f.addNoMemory(cmd.Flags())
	return cmd
}

// listen opens the port, and makes a token if there is none.
func (a *app) listen(address string, token *string) (_ net.Listener, err error) {
	host, port, err := net.SplitHostPort(address)
	if _, unlike := strconv.ParseUint(port, 10, 16); err != nil || unlike != nil {
		return nil, usagef("--listen is HOST:PORT, such as 127.0.0.1:%s, not %q", defaultPort, address)
	}
	if host, *token = cmp.Or(host, "127.0.0.1"), strings.TrimSpace(*token); *token == "" {
		if *token, err = service.Token(a.home); err != nil {
			return nil, err
		}
	}
	if len(*token) < minToken && !webguard.IsLoopback(host) {
		return nil, usagef("beyond this machine, the token must have at least %d characters", minToken)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return nil, fmt.Errorf("%w: choose another address with --listen", err)
	}
	return listener, nil
}

func (a *app) serve(ctx context.Context, s *server.Server, listener net.Listener) error {
	ctx, s.Stop = context.WithCancel(ctx)
	defer s.Stop()
	var serving sync.WaitGroup
	var failed error
	err := s.Run(ctx, func() {
		serving.Go(func() {
			defer s.Stop()
			var address service.Address
			address, failed = service.Announce(a.home, listener, s.Token, s.Engines.Options().Browser.ProfileDir)
			if failed != nil {
				return
			}
			if isTerminal(a.stderr) { // a log is no place for the token
				s.Log("Serving. The console: " + address.Console())
			} else {
				s.Log("Serving at " + address.URL + ". `errand service status` gives the link to the console.")
			}
			failed = s.Serve(ctx, listener)
		})
	})
	s.Stop()
	serving.Wait()
	return errors.Join(err, failed)
}

func (a *app) saveModel(m server.ModelSettings) error {
	changes := [][2]string{{"model", m.Model}, {"model-url", m.URL}, {"context", strings.TrimPrefix(strconv.Itoa(m.Context), "0")}}
	if !m.HasKey {
		changes = append(changes, [2]string{"model-key", m.Key})
	}
	return saveSettings(a.home, changes...)
}

func (a *app) workerCommand() *cobra.Command {
	var f workerFlags
	cmd := newCommand("worker", "Do runs from the queue, on this machine or with --database on any")
	cmd.RunE = command(func(ctx context.Context, _ []string) error {
		return a.withWorker(ctx, &f, jobs.AllRuns, func(w *jobs.Worker) error { return w.Run(ctx, func() { w.Log("Working.") }) })
	})
	f.add(cmd.Flags())
	f.addNoMemory(cmd.Flags())
	return cmd
}
