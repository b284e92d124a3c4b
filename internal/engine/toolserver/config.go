// Package toolserver makes the tools of other MCP servers tools of errand's.
package toolserver

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"

	"errand/internal/data/textfile"
	"errand/internal/guard/site"
)

// Config is one entry of mcpServers. It has a command or an address.
type Config struct {
	Name    string            `json:"-"`
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env"`
	Dir     string            `json:"cwd"`
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers"`
	// Type is "sse" for a server of the older kind.
	Type     string `json:"type"`
	Disabled bool   `json:"disabled"`
	// Tools, if given, are the only ones to take. A small model does better with few.
	Tools []string `json:"tools"`
	// Timeout bounds the start and each call, in seconds.
	Timeout float64 `json:"timeout"`
}

var variable = regexp.MustCompile(`\$\{(?:env:)?(\w+)\}`)

// ReadConfig reads the servers of a file in the form that MCP clients share. ${NAME} is an environment variable.
func ReadConfig(path string) (configs []Config, err error) {
	data, err := textfile.Read(path)
	var file struct {
		Servers map[string]Config `json:"mcpServers"`
	}
	if err == nil {
		err = json.Unmarshal(data, &file)
	}
	if err == nil && file.Servers == nil {
		err = errors.New(`it has no "mcpServers"`)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the MCP servers in %s: %w", path, err)
	}
	for _, name := range slices.Sorted(maps.Keys(file.Servers)) {
		c := file.Servers[name]
		c.Name = name
		if c.Disabled {
			continue
		}
		if err := c.prepare(); err != nil {
			return nil, fmt.Errorf("%s: the server %q: %w", path, name, err)
		}
		configs = append(configs, c)
	}
	return configs, nil
}

func (c *Config) prepare() (err error) {
	expand := func(text string) string {
		return variable.ReplaceAllStringFunc(text, func(reference string) string {
			value, set := os.LookupEnv(variable.FindStringSubmatch(reference)[1])
			if !set {
				err = fmt.Errorf("%s is not set", reference)
			}
			return value
		})
	}
	c.Command, c.URL = expand(c.Command), expand(c.URL)
	for i := range c.Args {
		c.Args[i] = expand(c.Args[i])
	}
	for _, values := range []map[string]string{c.Env, c.Headers} {
		for key := range values {
			values[key] = expand(values[key])
		}
	}
	if (c.Command == "") == (c.URL == "") || c.URL != "" && site.Of(c.URL) == "" {
		return cmp.Or(err, errors.New("give either a command, or a url that begins with http"))
	}
	return cmp.Or(err, site.Refusal(c.URL))
}
