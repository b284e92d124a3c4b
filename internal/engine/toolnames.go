package engine

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"

	"errand/internal/workflow/library"
)

const (
	// maxListedName leaves room for what a client puts before a tool's name. Cursor drops a tool whose name and
	// server's name come to 60 characters, and models take 64 with a prefix such as "mcp__errand__".
	maxListedName = 48
	// The bytes of a hash that tell names apart.
	shortHash = 2
	longHash  = 6
)

var notInToolName = regexp.MustCompile(`[^\w-]+`)

// toolNames gives each workflow a name for its tool, by its ref. No two get the same.
func toolNames(entries []library.Entry) map[string]string {
	names, claims := map[string]string{}, map[string]int{}
	for _, entry := range entries {
		names[entry.Ref] = toolName(entry.Ref)
	}
	for _, name := range names {
		claims[name]++
	}
	for ref, name := range names {
		if claims[name] > 1 && notInToolName.MatchString(ref) {
			names[ref] = withLongHash(name, ref)
		}
	}
	return names
}

// toolName has only the characters that models' servers take. A hash stands for the others, such as Chinese ones.
func toolName(ref string) string {
	plain := notInToolName.ReplaceAllString(ref, "_")
	if plain == ref {
		return WorkflowPrefix + ref
	}
	return fmt.Sprintf("%s%.45s_%.*x", WorkflowPrefix, strings.Trim(plain, "_"), shortHash, sha256.Sum256([]byte(ref)))
}

// ListedName is a tool's name as an MCP client is told it, which is shorter if the name is too long for some clients.
func ListedName(name string) string {
	if len(name) <= maxListedName {
		return name
	}
	return withLongHash(name, name)
}

// withLongHash ends a name with the hash of a text, within maxListedName.
func withLongHash(name, text string) string {
	room := maxListedName - len("_") - 2*longHash
	return fmt.Sprintf("%.*s_%.*x", room, name, longHash, sha256.Sum256([]byte(text)))
}
