package mcp_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"errand/internal/door/mcp"
)

var update = flag.Bool("update", false, "rewrite docs/tools.md")

const referenceHead = `# Tools

<!-- Generated from the registry: go test ./internal/door/mcp -run Reference -update -->

These are the tools of [the MCP server](mcp.md), of ` + "`errand browser`" + ` and of [workflows](format.md). An argument in bold is required.
A ` + "`target`" + ` is a ref, a CSS selector or a control's name. The [gate](consent.md) judges each call by what it would do, whatever the tool.
`

// The reference is what a client is told, so that it cannot differ from the server.
func TestTheReferenceIsUpToDate(t *testing.T) {
	c := connect(t, stdio(t, newEngine(t)), nil)
	var text strings.Builder
	text.WriteString(referenceHead)
	seen := map[string]bool{}
	for _, family := range append([]string{""}, mcp.Families...) {
		if family != "" {
			c.call("browser_load_tools", args{"family": family})
		}
		fmt.Fprintf(&text, "\n## %s\n\n| Tool | Does | Arguments |\n| --- | --- | --- |\n", cmp.Or(family, "Always listed"))
		for listed, err := range c.Tools(t.Context(), nil) {
			if err != nil {
				t.Fatal(err)
			}
			if !seen[listed.Name] {
				seen[listed.Name] = true
				text.WriteString(rowOf(listed))
			}
		}
	}
	const path = "../../../docs/tools.md"
	if *update {
		_ = os.WriteFile(path, []byte(text.String()), 0o644)
	}
	if published, _ := os.ReadFile(path); string(published) != text.String() {
		t.Error("run: go test ./internal/door/mcp -run Reference -update")
	}
}

func rowOf(listed *sdk.Tool) string {
	var schema jsonschema.Schema
	encoded, _ := json.Marshal(listed.InputSchema)
	_ = json.Unmarshal(encoded, &schema)
	inCell := strings.NewReplacer("|", `\|`, "<", "&lt;", "*", `\*`, "\x00", "**")
	return fmt.Sprintf("| `%s` | %s | %s |\n", listed.Name, inCell.Replace(listed.Description), inCell.Replace(argumentsOf(&schema)))
}

// argumentsOf lists an object's members, the required ones first and between NULs.
func argumentsOf(schema *jsonschema.Schema) string {
	var required, optional []string
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		property := schema.Properties[name]
		about := strings.Join(slices.DeleteFunc([]string{kindOf(property), property.Description}, func(part string) bool { return part == "" }), ": ")
		if about != "" {
			about = " (" + about + ")"
		}
		if slices.Contains(schema.Required, name) {
			required = append(required, "\x00`"+name+"`\x00"+about)
		} else {
			optional = append(optional, "`"+name+"`"+about)
		}
	}
	return strings.Join(append(required, optional...), ", ")
}

// kindOf is empty for a plain text.
func kindOf(schema *jsonschema.Schema) string {
	switch kinds := slices.DeleteFunc(append(slices.Clone(schema.Types), schema.Type), func(kind string) bool { return kind == "" || kind == "null" }); {
	case schema.Enum != nil:
		return strings.TrimSuffix(fmt.Sprintf(strings.Repeat("%v, ", len(schema.Enum)), schema.Enum...), ", ")
	case schema.Items != nil:
		return "list of " + cmp.Or(kindOf(schema.Items), "texts")
	case len(schema.Properties) > 0:
		return "{" + argumentsOf(schema) + "}"
	case slices.Equal(kinds, []string{"string"}):
		return ""
	default:
		return strings.Join(kinds, " or ")
	}
}
