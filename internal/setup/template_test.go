package setup

import (
	"fmt"
	"testing"
	"text/template"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/tools"
)

func TestOllamaFindsACallBetweenTheTemplatesTags(t *testing.T) {
	layout := template.Must(template.New("").Funcs(template.FuncMap{"json": fmt.Sprint}).Parse(chatML))
	parser := tools.NewParser(layout, []api.Tool{{Function: api.ToolFunction{Name: "knock"}}})
	calls, text := parser.Add("<tool_call>\n{\"name\": \"knock\", \"arguments\": {}}\n</tool_call>")
	if len(calls) != 1 {
		t.Errorf("got %v and the text %q", calls, text)
	}
}
