package engine

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"errand/internal/engine/toolserver"
	"errand/internal/workflow"
	"errand/tool"
)

// toolServers are the other MCP servers. They start when a task first needs them.
type toolServers struct {
	configs []toolserver.Config

	start     sync.Once
	connected []*toolserver.Server
	failures  []error
}

// readServers reads the file that was named, or else the home's own if there is one.
func readServers(options Options) ([]toolserver.Config, error) {
	file := options.ServersFile
	if file == "" {
		file = filepath.Join(options.Home, "mcp.json")
		if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		}
	}
	return toolserver.ReadConfig(file)
}

func (t *toolServers) connect(ctx context.Context) {
	t.start.Do(func() {
		t.connected, t.failures = make([]*toolserver.Server, len(t.configs)), make([]error, len(t.configs))
		var starting sync.WaitGroup
		for i, config := range t.configs {
			starting.Go(func() { t.connected[i], t.failures[i] = toolserver.Connect(ctx, config) })
		}
		starting.Wait()
	})
}

func (t *toolServers) close() {
	t.start.Do(func() {})
	for _, server := range t.connected {
		if server != nil {
			server.Close()
		}
	}
}

// joinServers adds the servers' tools to the registry, once. A task goes on without a server that fails.
func (s *Session) joinServers(ctx context.Context) {
	if s.joined {
		return
	}
	s.joined = true
	servers := &s.engine.servers
	servers.connect(ctx)
	for i, server := range servers.connected {
		if server == nil {
			s.note("%v", servers.failures[i])
			continue
		}
		for _, offer := range server.Offers {
			t, err := tool.FromSchema(offer.Spec, offer.Schema, func(ctx context.Context, args map[string]any) (tool.Result, error) {
				reply, err := s.skills.Relay(ctx, server.Name, server.URL, offer.Effect, workflow.Inline(args), func() (string, error) { return server.Call(ctx, offer, args) })
				return reply.Result(), err
			})
			if err != nil {
				s.note("%v", err)
			} else {
				s.Registry.Add(t)
			}
		}
	}
}
