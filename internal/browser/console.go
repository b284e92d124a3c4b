package browser

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"

	"errand/internal/browser/cdp"
	"errand/internal/page/view"
)

// maxMessage bounds a console message, in characters.
const maxMessage = 1000

// Levels are those of console messages, the gravest first.
var Levels = []string{"error", "warning", "info", "debug"}

// Message is a line of the console, or an error that the page did not catch.
type Message struct {
	Level string
	Text  string
}

var levelOf = map[string]string{"error": "error", "assert": "error", "warning": "warning", "debug": "debug", "verbose": "debug"}

// Console lists the messages of all the tab's frames since its last navigation, or all.
func (t *Tab) Console(all bool) []Message {
	t.context.mu.Lock()
	defer t.context.mu.Unlock()
	return t.console.list(all)
}

func (t *Tab) watchConsole(r *renderer) {
	add := func(level, text string) {
		message := Message{cmp.Or(levelOf[level], "info"), view.Inline(text, maxMessage)}
		t.context.mu.Lock()
		defer t.context.mu.Unlock()
		t.console.add(message)
	}
	cdp.On(r.session, runtime.ConsoleAPICalled, func(event *runtime.EventConsoleAPICalled) {
		var parts []string
		for _, arg := range event.Args {
			parts = append(parts, describeValue(arg))
		}
		add(string(event.Type), strings.Join(parts, " "))
	})
	cdp.On(r.session, runtime.ExceptionThrown, func(event *runtime.EventExceptionThrown) {
		text := event.ExceptionDetails.Text
		if exception := event.ExceptionDetails.Exception; exception != nil {
			text += " " + describeValue(exception)
		}
		add("error", text)
	})
	cdp.On(r.session, log.EntryAdded, func(event *log.EventEntryAdded) {
		add(string(event.Entry.Level), event.Entry.Text+" "+event.Entry.URL)
	})
	cdp.Send(r.session, log.Enable, proto.Empty{})
}

func describeValue(value *runtime.RemoteObject) string {
	var text string
	if value.Type == "string" && json.Unmarshal(value.Value, &text) == nil {
		return text
	}
	if value.Preview == nil || value.Subtype != "" && value.Subtype != "array" {
		return cmp.Or(value.Description, string(value.Value), string(value.Type))
	}
	var parts []string
	for _, property := range value.Preview.Properties {
		if value.Subtype == "array" {
			parts = append(parts, property.Value)
		} else {
			parts = append(parts, property.Name+": "+property.Value)
		}
	}
	if value.Preview.Overflow {
		parts = append(parts, "…")
	}
	if value.Subtype == "array" {
		return fmt.Sprintf("[%s]", strings.Join(parts, ", "))
	}
	return fmt.Sprintf("{%s}", strings.Join(parts, ", "))
}
