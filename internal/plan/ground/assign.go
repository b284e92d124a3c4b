package ground

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"errand/internal/data/sense"
	"errand/internal/data/terms"
	"errand/internal/plan/intent"
)

// Kind is what a field takes. Its values are stored.
type Kind string

// The kinds. Labels is a field that adds what is entered to those beside it, and Command a button that needs no saving.
const (
	Line    Kind = "line"
	Lines   Kind = "lines"
	Number  Kind = "number"
	Choice  Kind = "choice"
	Toggle  Kind = "toggle"
	Labels  Kind = "labels"
	Command Kind = "command"
)

// Field is a part of a record's form. Its JSON is a stored format.
type Field struct {
	Label string `json:"label"`
	Kind  Kind   `json:"kind"`
	// Options are the values that it is known to take.
	Options []string `json:"options,omitempty"`
	Holds   string   `json:"-"`
}

// Entry is a value for a field.
type Entry struct {
	Field Field
	Text  string
	// Replaces, if not empty, is the part of the field's text that it takes the place of.
	Replaces string
}

func (e Entry) String() string {
	switch {
	case e.Field.Kind == Command:
		return "press “" + e.Field.Label + "”"
	case e.Replaces != "":
		return "“" + e.Text + "” for “" + e.Replaces + "”"
	}
	return e.Field.Label + " “" + e.Text + "”"
}

// assigner is one Assign at work.
type assigner struct {
	*Grounder
	free    []Field
	entries []Entry
}

// way tries to place a value. It returns an empty entry if it cannot.
type way func(context.Context, intent.Value) (Entry, error)

// Assign gives each of the step's values a field. The surer ways come first, and each takes its fields from the rest.
func (g *Grounder) Assign(ctx context.Context, fields []Field) ([]Entry, error) {
	a := &assigner{Grounder: g, free: slices.Clone(fields)}
	values := slices.Clone(g.Step.Set)
	for _, place := range []way{a.byOption, a.byLabel, a.byAlias, a.byCommand, a.inText, a.asName, a.byAsking} {
		var left []intent.Value
		for _, value := range values {
			entry, err := place(ctx, value)
			if err != nil {
				return nil, err
			}
			if !a.take(entry) {
				left = append(left, value)
			}
		}
		values = left
	}
	if len(values) > 0 {
		return nil, fmt.Errorf("%w which field takes the %s “%s”", ErrUnsure, values[0].Field(), values[0].Text())
	}
	if g.Step.Action != intent.Change {
		a.addUnusedOptions()
		if err := a.addUnusedNumbers(); err != nil {
			return nil, err
		}
	}
	return a.entries, nil
}

func (a *assigner) take(entry Entry) bool {
	if entry.Field.Kind == "" {
		return false
	}
	a.entries = append(a.entries, entry)
	if entry.Field.Kind != Labels && entry.Replaces == "" {
		a.free = slices.DeleteFunc(a.free, func(f Field) bool { return f.Label == entry.Field.Label })
	}
	return true
}

func (a *assigner) fields(fits func(Field) bool) []Field {
	return slices.DeleteFunc(slices.Clone(a.free), func(f Field) bool { return !fits(f) })
}

// optionFor is the option of a field that says the same as one of some texts, or empty.
func optionFor(f Field, texts ...string) string {
	for _, same := range []func(a, b string) bool{
		func(a, b string) bool { return sense.Fold(a) == sense.Fold(b) },
		func(a, b string) bool { return terms.Of(a).Equals(terms.Of(b)) },
	} {
		for _, text := range texts {
			if i := slices.IndexFunc(f.Options, func(option string) bool { return same(option, text) }); i >= 0 {
				return f.Options[i]
			}
		}
	}
	return ""
}

// byOption finds the field that offers the value.
func (a *assigner) byOption(ctx context.Context, value intent.Value) (Entry, error) {
	return a.offering(ctx, value, a.wordings(value.Text()))
}

// byAlias finds the field that offers another name for it, as a list of users has a person's login.
func (a *assigner) byAlias(ctx context.Context, value intent.Value) (Entry, error) {
	return a.offering(ctx, value, a.otherNames(ctx, value.Text()))
}

func (a *assigner) offering(ctx context.Context, value intent.Value, texts []string) (Entry, error) {
	fields := a.fields(func(f Field) bool { return optionFor(f, texts...) != "" })
	if named := a.named(value); len(named) > 0 {
		isNamed := func(f Field) bool { return f.Label == named[0].Label }
		switch i := slices.IndexFunc(fields, isNamed); {
		case i >= 0:
			fields = fields[i : i+1]
		case named[0].Kind != Choice: // a title may happen to be one of another field's options
			return Entry{}, nil
		}
	}
	if len(fields) == 0 {
		return Entry{}, nil
	}
	f, err := a.closest(ctx, value, fields)
	return Entry{Field: f, Text: optionFor(f, texts...)}, err
}

// named lists the fields whose labels say the same as the plan's name for a value, or else the most of it.
func (a *assigner) named(value intent.Value) []Field {
	concepts := func(text string) terms.Set { return terms.Of(fmt.Sprint(sense.Concepts(text))) }
	own, withItem := concepts(value.Field()), concepts(a.Step.Item+" "+value.Field())
	for _, fits := range []func(label terms.Set) bool{
		own.Equals, withItem.Equals, func(label terms.Set) bool { return own.Within(label) || label.Within(own) },
	} {
		if found := a.fields(func(f Field) bool { return f.Kind != Command && fits(concepts(f.Label)) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

func (a *assigner) closest(ctx context.Context, value intent.Value, fields []Field) (Field, error) {
	if len(fields) == 1 {
		return fields[0], nil
	}
	i, err := a.Pick(ctx, Question{fmt.Sprintf("Which is closest in meaning to %q?", value.Field()), labelsOf(fields), ToNarrow})
	return fields[i], err
}

func labelsOf(fields []Field) (labels []string) {
	for _, f := range fields {
		labels = append(labels, f.Label)
	}
	return labels
}

func (a *assigner) byLabel(ctx context.Context, value intent.Value) (Entry, error) {
	fields := a.named(value)
	if isSentence(value.Text()) && slices.ContainsFunc(a.free, func(f Field) bool { return f.Kind == Lines }) {
		// A text's "content" is not its "content type".
		fields = slices.DeleteFunc(fields, func(f Field) bool { return f.Kind != Lines && len(terms.Of(f.Label)) > len(terms.Of(value.Field())) })
	}
	if len(fields) == 0 {
		return Entry{}, nil
	}
	f, err := a.closest(ctx, value, fields)
	if err != nil {
		return Entry{}, err
	}
	return a.entryFor(ctx, f, value)
}

// byCommand finds a button, or a switch, that is called by the value.
func (a *assigner) byCommand(ctx context.Context, value intent.Value) (Entry, error) {
	fields := a.fields(func(f Field) bool {
		return (f.Kind == Command || f.Kind == Toggle) && terms.Of(value.Text()).Equals(terms.Of(f.Label))
	})
	if len(fields) != 1 {
		return Entry{}, nil
	}
	return a.entryFor(ctx, fields[0], value)
}

// asName gives a new record's first field, which names it, the first text that has no other place.
func (a *assigner) asName(ctx context.Context, value intent.Value) (Entry, error) {
	texts := a.fields(func(f Field) bool { return f.Kind != Command && sense.Fold(f.Label) != "id" })
	isFirst := value == a.Step.Set[0] && len(texts) > 0 && (texts[0].Kind == Line || texts[0].Kind == Lines)
	if a.Step.Action == intent.Change || !isFirst {
		return Entry{}, nil
	}
	return a.entryFor(ctx, texts[0], value)
}

// byAsking leaves out the fields that cannot take the value, and those with a text that it would wipe out.
func (a *assigner) byAsking(ctx context.Context, value intent.Value) (Entry, error) {
	_, isNumber := Amount(value.Text())
	isSentence := isSentence(value.Text())
	fields := a.fields(func(f Field) bool {
		switch f.Kind {
		case Command:
			return false
		case Number:
			return isNumber
		case Choice, Toggle:
			return !isNumber && !isSentence
		}
		return sense.Fold(f.Label) != "id" && (f.Holds == "" || f.Kind == Labels || isLike(f.Holds, value.Text()))
	})
	narrow := func(fits func(Field) bool) {
		if slices.ContainsFunc(fields, fits) {
			fields = slices.DeleteFunc(fields, func(f Field) bool { return !fits(f) })
		}
	}
	narrow(func(f Field) bool { return isNumber && f.Kind == Number || isSentence && f.Kind == Lines })
	narrow(func(f Field) bool {
		return f.Kind != Number && sense.HasDigit(f.Holds) && isLike(f.Holds, value.Text())
	})
	if len(fields) == 1 && (a.Step.Action != intent.Change || fields[0].Holds == "" && fields[0].Kind == Lines && isSentence) {
		return a.entryFor(ctx, fields[0], value)
	}
	question := a.inContext("Which field takes the %s %q?", value.Field(), value.Text())
	i, err := a.pickOrNone(ctx, question, labelsOf(fields[:min(len(fields), maxOptions)]), ToWrite)
	if err != nil || i < 0 {
		return Entry{}, err
	}
	return a.entryFor(ctx, fields[i], value)
}

func isSentence(text string) bool {
	return len(sense.Words(text)) > 3 && strings.ContainsFunc(text, unicode.IsLetter)
}

// isLike is true for two texts of one build: both with digits or both without, and of about one length.
func isLike(a, b string) bool {
	return sense.HasDigit(a) == sense.HasDigit(b) && len(a) <= 2*len(b) && len(b) <= 2*len(a)
}

// entryFor writes a value as its field takes it. Only the person's own words are ever typed.
func (a *assigner) entryFor(ctx context.Context, f Field, value intent.Value) (Entry, error) {
	text := value.Text()
	switch {
	case f.Kind == Command:
		return Entry{Field: f}, nil
	case f.Kind == Toggle:
		i, err := a.Pick(ctx, Question{a.inContext("What is %q to be afterwards?", f.Label), []string{"on", "off"}, ToJudge})
		return Entry{Field: f, Text: strconv.FormatBool(i == 0)}, err
	case f.Kind == Choice && len(f.Options) > 0:
		return a.chooseOption(ctx, f, value)
	case !sense.Holds(a.Request+"\n"+a.Found, text) && !slices.Contains(terms.SpelledNumbers(a.Request), text):
		return Entry{}, fmt.Errorf("%w what the %s is to be: the request does not say “%s”", ErrUnsure, value.Field(), text)
	case f.Kind == Lines && a.Step.Action == intent.Change && len(f.Holds) > 2*len(text):
		return Entry{}, nil // it would wipe out a longer text
	}
	return Entry{Field: f, Text: text}, nil
}

func (a *assigner) chooseOption(ctx context.Context, f Field, value intent.Value) (Entry, error) {
	if option := optionFor(f, append(a.wordings(value.Text()), a.otherNames(ctx, value.Text())...)...); option != "" {
		return Entry{Field: f, Text: option}, nil
	}
	having := slices.DeleteFunc(slices.Clone(f.Options), func(option string) bool { return !terms.Of(value.Text()).Within(terms.Of(option)) })
	if len(having) == 1 {
		return Entry{Field: f, Text: having[0]}, nil
	}
	options := slices.DeleteFunc(slices.Clone(f.Options), func(option string) bool { return option == f.Holds })
	if len(options) > maxOptions {
		return Entry{}, nil
	}
	i, err := a.pickOrNone(ctx, a.inContext("Which is the new %s?", f.Label), options, ToWrite)
	if err != nil || i < 0 {
		return Entry{}, err
	}
	return Entry{Field: f, Text: options[i]}, nil
}

// addUnusedOptions gives a new record the options that the request names and the plan has dropped.
func (a *assigner) addUnusedOptions() {
	unused := terms.Of(a.Unused)
	for _, f := range a.fields(func(f Field) bool { return f.Kind == Choice }) {
		named := slices.DeleteFunc(slices.Clone(f.Options), func(option string) bool {
			return !terms.Of(option).Within(unused) || sense.IsCommand(option) || sense.Denies(a.Request, option)
		})
		if len(named) == 1 {
			a.take(Entry{Field: f, Text: named[0]})
		}
	}
}

// Placed counts the step's values for which a form has a field that is called so, or that offers the value.
func (g *Grounder) Placed(ctx context.Context, fields []Field) (count int) {
	for _, value := range g.Step.Set {
		texts := append(g.otherNames(ctx, value.Text()), value.Text())
		if slices.ContainsFunc(fields, func(f Field) bool { return sense.Shares(f.Label, value.Field()) || optionFor(f, texts...) != "" }) {
			count++
		}
	}
	return count
}

// AsCommands returns the button that the step's only value calls for, as "approved" does for Approve, or nil.
func (g *Grounder) AsCommands(buttons []Field) []Entry {
	if len(g.Step.Set) != 1 {
		return nil
	}
	wanted := terms.Of(g.Step.Set[0].Text())
	buttons = slices.DeleteFunc(buttons, func(f Field) bool {
		label := terms.Of(f.Label).Without(terms.Of(g.Step.Item + " mark"))
		return !wanted.Equals(label)
	})
	if len(buttons) != 1 {
		return nil
	}
	return []Entry{{Field: buttons[0]}}
}

// addUnusedNumbers places a number that the request writes out and the plan has dropped, as in "three of them". The
// form's own default would otherwise be saved in its stead.
func (a *assigner) addUnusedNumbers() error {
	figures := slices.DeleteFunc(terms.SpelledNumbers(a.Unused), func(figure string) bool {
		return slices.ContainsFunc(a.entries, func(e Entry) bool { return sense.Holds(e.Text, figure) })
	})
	fields := a.fields(func(f Field) bool { return f.Kind == Number })
	switch {
	case len(figures) == 0:
	case len(figures) == 1 && len(fields) == 1:
		a.take(Entry{Field: fields[0], Text: figures[0]})
	default:
		return fmt.Errorf("%w which field takes the number %s", ErrUnsure, figures[0])
	}
	return nil
}
