package agent

import (
	"encoding/json"
	"regexp"

	"errand/model"
)

// answering finds the whole characters of an answer in a reply that has not ended.
var answering = regexp.MustCompile(`"tool":\s*"done",\s*"answer":\s*"((?:[^"\\]|\\[^u]|\\u[0-9a-fA-F]{4})*)`)

// listener returns what hears one reply as it streams, and tells of its thinking and its answer.
func (a *Agent) listener() func(model.Delta) {
	var content, told string
	return func(delta model.Delta) {
		if delta.Thinking != "" {
			a.emit(Event{Thinking: delta.Thinking})
		}
		content += delta.Content
		var draft string
		if found := answering.FindStringSubmatch(content); found != nil && json.Unmarshal([]byte(`"`+found[1]+`"`), &draft) == nil && draft != told {
			told = draft
			a.emit(Event{Draft: draft})
		}
	}
}
