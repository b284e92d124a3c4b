package engine

import (
	"cmp"
	"context"
	"net"
	"net/url"
	"regexp"
	"slices"
	"time"

	"errand/internal/data/sense"
	"errand/internal/plan/pilot"
	"errand/model"
)

// onMainServer returns a further model's options. Without an address it is on the main model's server, if that is of its kind.
func onMainServer(main, other ModelOptions) ModelOptions {
	kind, _ := pilot.SplitModel(main.Name)
	if otherKind, _ := pilot.SplitModel(other.Name); otherKind == kind && other.URL == "" {
		other.URL, other.Key = main.URL, cmp.Or(other.Key, main.Key)
	}
	return other
}

// extraModel makes a model for a role, or nil if none is named for it.
func (e *Engine) extraModel(options ModelOptions) *lazyModel {
	if options.Name == "" && options.Backend == nil {
		return nil
	}
	m := &lazyModel{home: e.options.Home, options: onMainServer(e.options.Model, options), servers: e.model.servers}
	m.options.Context = cmp.Or(options.Context, e.options.Model.Context)
	return m
}

// remoteSuffix is " at HOST" for a server that is not on this machine, so that the journal shows where pages went.
func remoteSuffix(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Hostname() == "localhost" || net.ParseIP(parsed.Hostname()).IsLoopback() {
		return ""
	}
	return " at " + parsed.Host
}

// backend is a model with its retries, and for the main one the models that stand in for it.
func (s *Session) backend(source *lazyModel) model.Backend {
	sources := []*lazyModel{source}
	if source == s.engine.model {
		sources = append(sources, s.engine.fallbacks...)
	}
	failover := &model.Failover{OnFailure: func(err error) { s.note("%v: trying the next model", err) }}
	for i, source := range sources {
		failover.Backends = append(failover.Backends, retryingModel{s, source, i+1 < len(sources)})
	}
	return failover
}

// retryingModel tries a model again, unless another can stand in or a workflow can do without it.
type retryingModel struct {
	*Session
	source *lazyModel
	spare  bool
}

func (p retryingModel) backend() model.Patient {
	backend := model.Patient{Backend: recordedModel{p.Session, p.source}, Silence: p.engine.options.Model.Silence}
	if backend.OnRetry = func(_ error, pause time.Duration) { p.note("trying the model again in %s", pause) }; p.spare || p.replaying {
		backend.Attempts = 1
	}
	return backend
}

func (p retryingModel) Load(ctx context.Context) (model.Info, error) { return p.backend().Load(ctx) }

func (p retryingModel) Chat(ctx context.Context, request model.Request, stream func(model.Delta)) (model.Reply, error) {
	return p.backend().Chat(ctx, request, stream)
}

// A task is complex from so many different commands, parts or words.
const (
	complexCommands = 4
	complexParts    = 4
	complexWords    = 80
)

var nextPart = regexp.MustCompile(`(?im)\b(then|after that|afterwards|finally|otherwise)\b|然后|接着|最后|否则|[;；]|^\s*(\d+[.)、]|[-*]) `)

func isComplex(task string) bool {
	task = sense.Unquoted(task)
	commands := slices.Compact(slices.Sorted(slices.Values(sense.Commands(task))))
	return len(commands) >= complexCommands || len(nextPart.FindAllString(task, -1))+1 >= complexParts || len(sense.Words(task)) >= complexWords
}
