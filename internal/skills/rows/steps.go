package rows

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"errand/internal/data/extract"
	"errand/internal/guard/secret"
	"errand/internal/page/view"
	"errand/tool"
)

// Step is one thing done for a row of browser_each.
type Step struct {
	Do     string `json:"do" tool:"alone,alias=tool|action,enum=click|type|choose|press|hover|wait|accept|back|open|read|select|mark_read|mark_unread|star|unstar|delete|archive|move|reply|draft_reply"`
	Target string `json:"target,omitempty" jsonschema:"A control's name, a column or a CSS selector: in the row, else on the page"`
	Text   string `json:"text,omitempty" jsonschema:"Text, option, key or folder; {{column}} is the row's value" tool:"alias=value|key|folder"`
}

// maxSteps bounds the steps for a row, and maxBack the pages that they may lead away from the list.
const (
	maxSteps = 30
	maxBack  = 5
)

// stepEffects are those that are known before a step is tried. The others are judged as they come.
var stepEffects = map[string]tool.Effect{"delete": tool.Delete, "reply": tool.Send, "draft_reply": tool.Send}

// markingSteps change a message, and ask nobody.
var markingSteps = []string{"mark_read", "mark_unread", "star", "unstar", "archive", "move"}

// needless is the error of a step that finds its work already done.
type needless struct{ error }

func checkSteps(steps []Step, dryRun bool) error {
	if len(steps) == 0 && !dryRun || len(steps) > maxSteps {
		return fmt.Errorf(`give from 1 to %d steps, such as [{"do": "click", "target": "Approve"}], or dry_run`, maxSteps)
	}
	for i, s := range steps {
		if s.Do == "move" && s.Text == "" {
			steps[i].Text, steps[i].Target = s.Target, ""
		}
		switch s := steps[i]; {
		case i+1 < len(steps) && slices.Contains([]string{"delete", "archive", "move"}, s.Do):
			return fmt.Errorf("step %d (%s) takes the row away, so it must be the last: give only the steps that the task asks for", i+1, s.Do)
		case s.Target == "" && slices.Contains([]string{"click", "type", "choose"}, s.Do):
			return fmt.Errorf("step %d (%s) needs a target", i+1, s.Do)
		case s.Text == "" && slices.Contains([]string{"choose", "press", "wait", "move", "reply", "draft_reply"}, s.Do):
			return fmt.Errorf("step %d (%s) needs a text", i+1, s.Do)
		}
		if _, isRef := view.ParseRef(s.Target); isRef {
			return fmt.Errorf("step %d: a ref stands for one row's control: give its name as target", i+1)
		}
	}
	return nil
}

var Placeholder = regexp.MustCompile(`\{\{\s*([^{}]+?)\s*\}\}`)

func checkTemplates(steps []Step, columns []string, rows int) error {
	for _, s := range steps {
		for _, match := range Placeholder.FindAllStringSubmatch(s.Target+s.Text, -1) {
			if rows > 0 && !secret.References.MatchString(match[0]) && extract.Find(columns, match[1]) < 0 {
				return fmt.Errorf("%s is no column: the rows have %s", match[0], strings.Join(columns, ", "))
			}
		}
	}
	return nil
}

// fill puts the row's values into a text. They are page text, and never refer to a secret.
func (it *Item) fill(text string) string {
	return Placeholder.ReplaceAllStringFunc(text, func(reference string) string {
		for _, cell := range it.Cells {
			if extract.Find([]string{cell.Column}, strings.Trim(reference, "{} ")) == 0 {
				return strings.ReplaceAll(cell.Text, "{{", "{ {")
			}
		}
		return secret.References.FindString(reference)
	})
}

func describeSteps(steps []Step) string {
	var parts []string
	for _, s := range steps {
		part := strings.ReplaceAll(s.Do, "_", " ")
		for _, argument := range []string{s.Target, s.Text} {
			if argument != "" {
				part += fmt.Sprintf(" %q", view.Inline(argument, 300))
			}
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, ", then ")
}
