package prose

import (
	"embed"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/data/words"
	"errand/internal/page/view"
	"errand/internal/workflow"
	"errand/tool"
)

//go:embed words
var wordFiles embed.FS

var vocabulary = words.Load(wordFiles)

// form is a way to say a step, with each quotation as a ¤, and what it stands for.
type form struct {
	*regexp.Regexp
	step func(quoted []string) workflow.Step
}

func formOf(name string, step func(quoted []string) workflow.Step) form {
	return form{vocabulary.Regexp(`(?i)^` + vocabulary.Pattern(name) + `$`), step}
}

func act(name, role, target string, args map[string]any) workflow.Step {
	return workflow.Step{Tool: "browser_" + name, Target: &view.Description{Role: role, Name: target}, Args: args}
}

func fill(role, field, value string) workflow.Step {
	step := act("set", role, field, map[string]any{"value": value})
	step.Expect = &workflow.Condition{Value: &value}
	return step
}

var forms = []form{
	formOf("click", func(q []string) workflow.Step { return act("click", "", q[0], nil) }),
	formOf("typeValueInField", func(q []string) workflow.Step { return fill("textbox", q[1], q[0]) }),
	formOf("fillFieldWithValue", func(q []string) workflow.Step { return fill("textbox", q[0], q[1]) }),
	formOf("chooseValueInField", func(q []string) workflow.Step { return fill("combobox", q[1], q[0]) }),
	formOf("inFieldChooseValue", func(q []string) workflow.Step { return fill("combobox", q[0], q[1]) }),
	formOf("tick", func(q []string) workflow.Step { return fill("checkbox", q[0], "true") }),
	formOf("untick", func(q []string) workflow.Step { return fill("checkbox", q[0], "false") }),
}

var checks = []form{
	formOf("showsText", func(q []string) workflow.Step { return assert(workflow.Condition{Text: q[0]}) }),
	formOf("lacksText", func(q []string) workflow.Step { return assert(workflow.Condition{NoText: q[0]}) }),
	formOf("addressHas", func(q []string) workflow.Step { return assert(workflow.Condition{URL: q[0]}) }),
	formOf("titleHas", func(q []string) workflow.Step { return assert(workflow.Condition{Title: q[0]}) }),
	formOf("fieldHolds", func(q []string) workflow.Step {
		return assert(workflow.Condition{Target: &view.Description{Role: "textbox", Name: q[0]}, Value: &q[1]})
	}),
}

func assert(c workflow.Condition) workflow.Step { return workflow.Step{Assert: &c} }

var (
	opens      = vocabulary.Regexp(`(?i)^<open>["“<]?((?:https?://|/)[^\s"”>]*?)["”>]?[.。]?$`)
	presses    = vocabulary.Regexp(`(?i)^<press>(?:the )?(Enter|Escape|Tab)<key>?[.。]?$`)
	besideHan  = regexp.MustCompile(`(\p{Han}) | (\p{Han})`)
	secretName = regexp.MustCompile(`^\{\{secret\.\w+\}\}$`)
)

// Steps is what code alone can make of a line on the page at an address. It is nil for a step
// that must be learned. An expectation in other words is put to a model, each time.
func (l Line) Steps(address string) workflow.Steps {
	if match := opens.FindStringSubmatch(l.Text); match != nil && !l.Expects {
		if base, err := url.Parse(tool.CompleteURL(address)); err == nil {
			if target, err := base.Parse(match[1]); err == nil {
				return workflow.Steps{{Tool: "browser_navigate", Args: map[string]any{"url": workflow.Literal(target.String())}}}
			}
		}
	}
	if match := presses.FindStringSubmatch(l.Text); match != nil && !l.Expects {
		return workflow.Steps{{Tool: "browser_press_key", Args: map[string]any{"key": match[1]}}}
	}
	quoted, known := sense.Quoted(l.Text), forms
	for i, text := range quoted {
		if !secretName.MatchString(text) {
			quoted[i] = workflow.Literal(text)
		}
	}
	if l.Expects {
		known = checks
	}
	shape := besideHan.ReplaceAllString(strings.Trim(sense.Fold(sense.Blanked(l.Text, " ¤ ")), " .。"), "$1$2")
	if i := slices.IndexFunc(known, func(f form) bool { return f.MatchString(shape) }); i >= 0 && strings.Count(shape, "¤") == len(quoted) {
		return workflow.Steps{known[i].step(quoted)}
	}
	if l.Expects {
		return workflow.Steps{{Classify: "Is this true of the page? " + workflow.Literal(l.Text), Save: "verdict"}, assert(workflow.Condition{Expr: `verdict == "yes"`})}
	}
	return nil
}
