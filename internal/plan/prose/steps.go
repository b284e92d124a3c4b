package prose

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/page/view"
	"errand/internal/workflow"
	"errand/tool"
)

// form is a way to say a step, with each quotation as a ¤, and what it stands for.
type form struct {
	*regexp.Regexp
	step func(quoted []string) workflow.Step
}

func formOf(pattern string, step func(quoted []string) workflow.Step) form {
	return form{regexp.MustCompile(`(?i)^(?:` + pattern + `)$`), step}
}

func act(name, role, target string, args map[string]any) workflow.Step {
	return workflow.Step{Tool: "browser_" + name, Target: &view.Description{Role: role, Name: target}, Args: args}
}

func fill(role, field, value string) workflow.Step {
	step := act("set", role, field, map[string]any{"value": value})
	step.Expect = &workflow.Condition{Value: &value}
	return step
}

const field = `(the )?(field )?¤( field| box| list)?`

var forms = []form{
	formOf(`(click( on)?|press) (the )?(button |link |tab )?¤( button| link| tab)?|点击¤(按钮|链接)?`, func(q []string) workflow.Step { return act("click", "", q[0], nil) }),
	formOf(`(type|enter) ¤ in(to)? `+field, func(q []string) workflow.Step { return fill("textbox", q[1], q[0]) }),
	formOf(`fill( in)? `+field+` with ¤|在¤(中|里)?输入¤`, func(q []string) workflow.Step { return fill("textbox", q[0], q[1]) }),
	formOf(`(choose|select) ¤ (in|from) `+field, func(q []string) workflow.Step { return fill("combobox", q[1], q[0]) }),
	formOf(`在¤(中|里)?选择¤`, func(q []string) workflow.Step { return fill("combobox", q[0], q[1]) }),
	formOf(`(tick|check) `+field+`|勾选¤`, func(q []string) workflow.Step { return fill("checkbox", q[0], "true") }),
	formOf(`(untick|uncheck) `+field+`|取消勾选¤`, func(q []string) workflow.Step { return fill("checkbox", q[0], "false") }),
}

const (
	shown = `shown|displayed|visible|there|present|seen`
	page  = `(the page |it |i )?`
	text  = `(the (text|message|words) )?¤`
	where = `( on the page)?`
)

var checks = []form{
	formOf(page+`((should|must|to) )?((show|say|contain|see|display|have)s? |has )?`+text+`( (is|are|should be|must be|to be) (`+shown+`)| (appears|should appear|to appear))?`+where+
		`|(页面)?(应该?|应当)?(显示|包含|出现|看到)?¤`, func(q []string) workflow.Step { return assert(workflow.Condition{Text: q[0]}) }),
	formOf(page+`(((should|must|does|do) not|not to) (show|say|contain|see|display|have) |no )`+text+where+`|`+text+` ((is|are|should|must) (not|no longer)( be)? (`+shown+`)|is gone)`+where+
		`|(页面)?(不应该?|不再?|没有)(显示|包含|出现|看到)?¤`, func(q []string) workflow.Step { return assert(workflow.Condition{NoText: q[0]}) }),
	formOf(`(the )?(url|address) (should |must |to )?(contains?|includes?) ¤|(网址|地址)(应该?)?包含¤`, func(q []string) workflow.Step { return assert(workflow.Condition{URL: q[0]}) }),
	formOf(`(the )?(page )?title (should |must |to )?(contains?|includes?) ¤|标题(应该?)?包含¤`, func(q []string) workflow.Step { return assert(workflow.Condition{Title: q[0]}) }),
	formOf(field+` (should |must |to )?(holds?|(has|have) the value) ¤|¤的值(应该?)?[是为]¤`, func(q []string) workflow.Step {
		return assert(workflow.Condition{Target: &view.Description{Role: "textbox", Name: q[0]}, Value: &q[1]})
	}),
}

func assert(c workflow.Condition) workflow.Step { return workflow.Step{Assert: &c} }

var (
	opens      = regexp.MustCompile(`(?i)^(?:(?:open|go to|visit|navigate to) |打开\s*|访问\s*)["“<]?((?:https?://|/)[^\s"”>]*?)["”>]?[.。]?$`)
	presses    = regexp.MustCompile(`(?i)^(?:press |按下?\s*)(?:the )?(Enter|Escape|Tab)(?: key|\s*键)?[.。]?$`)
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
