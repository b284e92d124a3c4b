package agent

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"errand/model"
	"errand/tool"
)

const (
	// recapSteps is how many steps and earlier tasks a condensed conversation lists.
	recapSteps = 15
	// recapWidth bounds each of them, in characters.
	recapWidth = 200
	// guessedBytesPerToken is used until the server has counted a prompt.
	guessedBytesPerToken = 3
)

// conversation is the prompt after the system message. It only grows at its end, so that
// the server need not read it again, until it has to be condensed.
type conversation struct {
	native   bool
	messages []model.Message
	recap    []string
	calls    int
	// opening is the system message, and listed the verbs that the model has been told of.
	opening string
	listed  []string

	bytesPerToken float64
}

func (c *conversation) say(text string) {
	// Some chat templates refuse two user messages in a row.
	if last := len(c.messages) - 1; last >= 0 && c.messages[last].Role == model.User {
		c.messages[last].Content += "\n\n" + text
		return
	}
	c.messages = append(c.messages, model.Message{Role: model.User, Content: text})
}

// system returns the system message, which stays as it began. A verb that comes later is told of at the end.
func (c *conversation) system(instructions string, verbs []*tool.Tool) string {
	if c.listed == nil {
		c.opening = systemPrompt(instructions, verbs, c.native)
	}
	begun := c.listed != nil
	for _, verb := range verbs {
		if slices.Contains(c.listed, verb.Name) {
			continue
		}
		if c.listed = append(c.listed, verb.Name); begun && !c.native {
			last := &c.messages[len(c.messages)-1] // which has not been sent yet, and ends in the task
			last.Content = "New tool: " + usage(verb) + "\n" + last.Content
		}
	}
	return c.opening
}

// open puts the task last, where a small model heeds it most.
func (c *conversation) open(task, situation string) {
	c.say(strings.TrimSpace(situation + "\n\nTask: " + task))
}

func (c *conversation) close(task string, result Result) {
	c.note(fmt.Sprintf("Earlier task: %s → %s %s", task, result.Status, result.Answer))
}

func (c *conversation) note(text string) {
	line, _, _ := strings.Cut(text, "\n")
	if runes := []rune(line); len(runes) > recapWidth {
		line = string(runes[:recapWidth]) + "…"
	}
	c.recap = append(c.recap, line)
	c.recap = c.recap[max(0, len(c.recap)-recapSteps):]
}

// propose adds the model's turn, and returns its calls, each with an id.
func (c *conversation) propose(reply model.Reply, calls []model.Call) []model.Call {
	for i := range calls {
		c.calls++
		calls[i].ID = cmp.Or(calls[i].ID, fmt.Sprintf("call%05d", c.calls))
	}
	turn := model.Message{Role: model.Assistant, Content: reply.Content, Reasoning: reply.Thinking}
	if c.native {
		if turn.Calls = calls; len(reply.Calls) == 0 {
			turn.Content = "" // shown its own prose, a model would write the next call that way too
		}
	}
	c.messages = append(c.messages, turn)
	return calls
}

// answer adds a call's result. A small model needs reminding of its task after a long page.
func (c *conversation) answer(call model.Call, result, task string) {
	switch {
	case c.native:
		c.messages = append(c.messages, model.Message{Role: model.Tool, Content: result, Answers: &model.Call{ID: call.ID, Name: call.Name}})
	case task == "":
		c.say(result)
	default:
		c.open(task, result)
	}
}

func (c *conversation) reject(reply model.Reply, problem string) {
	content := reply.Content
	if runes := []rune(content); len(runes) > 4*recapWidth {
		content = string(runes[:4*recapWidth]) + "…"
	}
	c.messages = append(c.messages, model.Message{Role: model.Assistant, Content: cmp.Or(content, "…"), Reasoning: reply.Thinking})
	c.say("Error: " + problem + ".")
}

func (c *conversation) canCondense() bool { return len(c.messages) > 1 }

// condense starts afresh from the notes, so many of the last steps, and the world as it is now.
func (c *conversation) condense(task, notes, situation string, steps int) {
	c.messages, c.listed = nil, nil
	if notes != "" {
		c.say(notes)
	}
	if len(c.recap) > 0 {
		c.say("Done so far:\n" + strings.Join(c.recap[max(0, len(c.recap)-max(steps, 2)):], "\n"))
	}
	c.open(task, situation)
}

func (c *conversation) calibrate(request model.Request, reply model.Reply) {
	if reply.PromptTokens > 0 {
		c.bytesPerToken = float64(request.Size()) / float64(reply.PromptTokens)
	}
}

func (c *conversation) estimate(request model.Request) int {
	return int(float64(request.Size()) / cmp.Or(c.bytesPerToken, guessedBytesPerToken))
}
