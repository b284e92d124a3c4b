package chore

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/internal/plan/choice"
	"errand/internal/plan/ground"
	"errand/internal/skills/session"
	"errand/model"
	"errand/tool"
)

// oracle puts a question to the model, and to the person if the model is not sure.
type oracle struct{ *doer }

// maxOption is how many characters of an option a model is shown.
const maxOption = 70

// surely is the probability below which a run that rests on a model's choice is not called proved.
const surely = 0.9

func (o oracle) Pick(ctx context.Context, q ground.Question) (int, error) {
	var options []string
	for _, option := range q.Options {
		options = append(options, strings.ReplaceAll(view.Inline(option, maxOption), "|", "/"))
	}
	areAlike := len(slices.Compact(slices.Sorted(slices.Values(options)))) < len(options)
	if q.Least < 1 && !areAlike {
		i, sure, err := o.adviser.Pick(ctx, q.Text, options)
		if err != nil || sure >= q.Least {
			o.outcome.Proved = o.outcome.Proved && sure >= surely
			return i, err
		}
	}
	i, err := o.askPerson(ctx, q)
	if err == nil && q.Least < 1 {
		answer := choice.Answer{Text: options[i], Sure: 1}
		o.adviser.Known[choice.Prompt(q.Text, options)] = answer
	}
	return i, err
}

// IsAttended is false on a page that is no application, where the agent tries before the person is troubled.
func (o oracle) IsAttended() bool { return o.Main.Host.Attended() && o.isApplication }

func (o oracle) askPerson(ctx context.Context, q ground.Question) (int, error) {
	text := q.Text[strings.LastIndexByte(q.Text, '\n')+1:] // the person knows their request
	unsure := fmt.Errorf("%w: %s (%s)", ground.ErrUnsure, text, view.Inline(strings.Join(q.Options, "; "), session.MaxDetail))
	isLeftOpen := q.Least == ground.OnlyPerson && o.Main.Host.Attended() // the agent could only guess
	if !o.IsAttended() && !isLeftOpen || q.Least <= ground.ToTry {
		return 0, unsure
	}
	question := guard.Question{Kind: guard.Pick, Choices: []guard.Answer{guard.Once, guard.No}}
	question.Summary, question.URL = text, o.start.Address
	for i, option := range q.Options {
		if isLast := i == len(q.Options)-1; !isLast || option != choice.None { // every door offers "none of these" itself
			question.Options = append(question.Options, view.Inline(option, session.MaxDetail))
		}
	}
	reply, err := o.Main.Host.Ask(ctx, question)
	switch {
	case err != nil:
		return 0, err
	case reply.Answer == guard.No:
		return 0, declinedError{text}
	case reply.Option < 1 || reply.Option > len(question.Options):
		return 0, unsure
	}
	return reply.Option - 1, nil
}

// declinedError is for a person who has picked none of the options. Neither the agent nor a stronger model goes on after it.
type declinedError struct{ question string }

func (e declinedError) Error() string {
	return fmt.Sprintf("you picked none of the answers to “%s”", e.question)
}

func (declinedError) Unwrap() []error { return []error{ground.ErrUnsure, tool.ErrDeclined, errAbsent} }

// translationTokens is room for a short phrase.
const translationTokens = 16

func (o oracle) Translate(ctx context.Context, phrase string) (string, error) {
	const order = "Translate into English: "
	examples := o.adviser.Choices // those up to its own, which must be the last that the model has seen
	examples = examples[:slices.IndexFunc(examples, func(m model.Message) bool { return strings.HasPrefix(m.Content, order) })+2]
	answer, err := o.adviser.Say(ctx, order+phrase, model.Request{Messages: examples, MaxTokens: max(translationTokens, len(phrase)/2)})
	line, _, _ := strings.Cut(answer.Text, "\n")
	return strings.Trim(line, ` ".`), err
}

func (o oracle) Aliases(_ context.Context, name string) []string { return o.site.aliases(name) }
