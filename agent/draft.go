package agent

import (
	"encoding/json"
	"regexp"
	"strings"

	"errand/model"
)

// lookBack is how much of a reply is kept while its answer has not begun: enough for the words that begin it.
const lookBack = 256

var (
	answering = regexp.MustCompile(`"tool":\s*"done",\s*"answer":\s*"`)
	// characters finds the whole ones at the start of a JSON string that has not ended. One may take two escapes.
	characters = regexp.MustCompile(`^(?:[^"\\]|\\[^u]|\\u(?i:d[89ab][\da-f]{2}\\u[\da-f]{4}|[\da-ce-f][\da-f]{3}|d[0-7c-f][\da-f]{2}))*`)
)

// listener returns what hears one reply as it streams, and tells of its thinking and its answer.
func (a *Agent) listener() func(model.Delta) {
	var unread string
	var draft strings.Builder
	begun := false
	return func(delta model.Delta) {
		if delta.Thinking != "" {
			a.emit(Event{Thinking: delta.Thinking})
		}
		if unread += delta.Content; !begun {
			at := answering.FindStringIndex(unread)
			if at == nil {
				unread = unread[max(0, len(unread)-lookBack):]
				return
			}
			begun, unread = true, unread[at[1]:]
		}
		var more string
		if whole := characters.FindString(unread); whole != "" && json.Unmarshal([]byte(`"`+whole+`"`), &more) == nil {
			unread = unread[len(whole):]
			draft.WriteString(more)
			a.emit(Event{Draft: draft.String()})
		}
	}
}
