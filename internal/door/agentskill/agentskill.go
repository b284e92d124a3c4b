// Package agentskill holds the skill that teaches coding agents errand's shell commands, in the Agent Skills format,
// and installs it where they look.
package agentskill

import (
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"errand/internal/data/outfile"
)

// Text is the skill.
//
//go:embed SKILL.md
var Text string

const (
	// name is that in the skill's front matter, which its folder must have too. Codex shows its model only the name.
	name = "errand-browser"

	claudeFolder = ".claude"
	sharedFolder = ".agents"

	// stampStart begins the last line of an installed copy, which has a hash of the rest.
	stampStart = "<!-- Installed by errand, which replaces only an unchanged copy: "
)

// agentFolders hold each agent's folder of skills, both in a home and in a project.
var agentFolders = map[string]string{
	"claude-code": claudeFolder,
	"codex":       sharedFolder,
	"copilot":     sharedFolder,
	"cursor":      sharedFolder,
	"gemini":      sharedFolder,
	"opencode":    sharedFolder,
}

// ErrChanged means that a file is not as errand installed it.
var ErrChanged = errors.New("has been changed, or is not errand's")

// Agents lists the agents that errand knows.
func Agents() []string { return slices.Sorted(maps.Keys(agentFolders)) }

// Place is a home or a project.
type Place struct {
	Root string
	// Claude, if set, is where Claude Code keeps its settings instead.
	Claude string
}

// Paths are the files that the agents read. With no agents it is for all of them.
func (p Place) Paths(agents []string) (paths []string, err error) {
	if len(agents) == 0 {
		agents = Agents()
	}
	for _, agent := range agents {
		folder, isKnown := agentFolders[agent]
		if !isKnown {
			return nil, fmt.Errorf("errand does not know the agent %q: choose from %s", agent, strings.Join(Agents(), ", "))
		}
		settings := filepath.Join(p.Root, folder)
		if folder == claudeFolder && p.Claude != "" {
			settings = p.Claude
		}
		paths = append(paths, filepath.Join(settings, "skills", name, "SKILL.md"))
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

// State is what is at a path.
type State int

// The states.
const (
	Absent State = iota
	Current
	// Outdated is another version's copy, as it was installed.
	Outdated
	Changed
)

// stamped ignores the kind of line ending, which git may change in a project.
func stamped(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	return fmt.Sprintf("%s\n%s%.8x -->\n", text, stampStart, sha256.Sum256([]byte(text)))
}

func inspect(path string) (State, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Absent, nil
	}
	if err != nil {
		return Absent, err
	}
	found := strings.ReplaceAll(string(data), "\r\n", "\n")
	text, _, _ := strings.Cut(found, "\n"+stampStart)
	switch found {
	case stamped(Text):
		return Current, nil
	case stamped(text):
		return Outdated, nil
	}
	return Changed, nil
}

// Install writes the skill, and returns what was there. It replaces a changed file only with force.
func Install(path string, force bool) (State, error) {
	was, err := inspect(path)
	switch {
	case err != nil || was == Current:
		return was, err
	case was == Changed && !force:
		return was, fmt.Errorf("%s %w", path, ErrChanged)
	}
	return was, outfile.Write(path, []byte(stamped(Text)))
}

// Uninstall removes the skill, and returns what was there. It removes a changed file only with force.
func Uninstall(path string, force bool) (State, error) {
	was, err := inspect(path)
	switch {
	case err != nil || was == Absent:
		return was, err
	case was == Changed && !force:
		return was, fmt.Errorf("%s %w", path, ErrChanged)
	}
	if err := os.Remove(path); err != nil {
		return was, err
	}
	if folder, err := os.Lstat(filepath.Dir(path)); err == nil && folder.IsDir() { // a link is the person's own
		_ = os.Remove(filepath.Dir(path)) // it stays if it has other files
	}
	return was, nil
}
