package ground

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/data/terms"
	"errand/internal/plan/intent"
	"errand/internal/workflow"
)

// entryFor writes a value as its field takes it. Only the person's own words are ever typed. The entry is empty if the
// field cannot take the value.
func (a *assigner) entryFor(ctx context.Context, f Field, value intent.Value) (Entry, error) {
	text := value.Text()
	if f.Kind == Number || f.Kind == Line && unitIn(f.Label+" "+f.Column) != "" && sense.HasDigit(text) {
		text = figureFor(f, value)
	}
	switch {
	case f.isYesOrNo():
		if Truth(text) == "true" && sense.Holds(a.Request, f.Label) && !intent.LeavesOut(a.Request, f.Label) && a.Step.Action != intent.Change {
			return f.switched(true), nil
		}
		return a.askSwitch(ctx, f)
	case f.Kind == Choice && len(f.Options) > 0:
		return a.chooseOption(ctx, f, value)
	case text == "", f.Kind == Date && !sense.HasDigit(text):
		return Entry{}, nil
	case a.isDifference(text):
		return Entry{}, fmt.Errorf("%w what the %s comes to: give the new figure itself, and not the difference", ErrUnsure, f.Label)
	case !a.isSaid(text):
		return Entry{}, fmt.Errorf("%w what the %s is to be: the request does not say “%s”", ErrUnsure, value.Field(), text)
	case f.Kind == Lines && a.Step.Action == intent.Change && len(f.Holds) > 2*len(text):
		return Entry{}, nil // it would wipe out a longer text
	}
	return Entry{Field: f, Text: text}, nil
}

var difference = vocabulary.Regexp(`(?i)<difference>`)

// isDifference is true for a figure by which a value is to change, as in "two nights longer".
func (a *assigner) isDifference(text string) bool {
	_, isFigure := numberIn(text)
	return isFigure && a.Step.Action == intent.Change && slices.ContainsFunc(difference.FindAllString(a.Request, -1), func(said string) bool {
		own, _ := numberIn(text)
		number, isNumber := numberIn(said)
		return isNumber && number == own
	})
}

func (a *assigner) isSaid(text string) bool {
	return sense.Holds(a.Request+"\n"+a.Found, text) || slices.Contains(terms.SpelledNumbers(a.Request), text)
}

// figureFor is the number in a value, whose unit must be the field's own. It may be empty.
func figureFor(f Field, value intent.Value) string {
	figures := append(numberInWords.FindAllString(value.Text(), -1), terms.SpelledNumbers(value.Text())...)
	if len(figures) != 1 {
		return ""
	}
	if _, isBare := Amount(value.Text()); isBare && strings.HasPrefix(value.Text(), "-") {
		return value.Text()
	}
	if !takesUnit(f, strings.Replace(value.Text(), figures[0], " ", 1), figures[0]) {
		return ""
	}
	return figures[0]
}

// askSwitch has the two states said in words. Offered "yes" and "no", a small model is sure of the wrong one.
func (a *assigner) askSwitch(ctx context.Context, f Field) (Entry, error) {
	changes, options := changesOf([]Field{f})
	i, err := a.Pick(ctx, Question{a.inContext("What is the %s now?", a.Step.Item), options, toChange})
	return changes[i], err
}

func (a *assigner) chooseOption(ctx context.Context, f Field, value intent.Value) (Entry, error) {
	if option := optionFor(f, append(a.wordings(value.Text()), a.otherNames(ctx, value.Text())...)...); option != "" {
		return Entry{Field: f, Text: option}, nil
	}
	having := slices.DeleteFunc(slices.Clone(f.Options), func(option string) bool { return !terms.Of(value.Text()).Within(terms.Of(option)) })
	if len(having) == 1 {
		return Entry{Field: f, Text: having[0]}, nil
	}
	if len(f.Options) > maxOptions || isName(value.Text()) || a.Step.Action == intent.Change && isState(value) {
		return Entry{}, nil
	}
	options := slices.DeleteFunc(slices.Clone(f.Options), func(option string) bool { return option == f.Holds && a.Step.Action == intent.Change })
	i, err := a.pickOrNone(ctx, a.inContext("Which is the new %s?", f.Label), options, ToWrite)
	if err != nil || i < 0 {
		return Entry{}, err
	}
	return Entry{Field: f, Text: options[i]}, nil
}

// asDate gives a day to a field for dates.
func (a *assigner) asDate(ctx context.Context, value intent.Value) (Entry, error) {
	p, isTime := a.periodOf(value.Text())
	fields := a.fields(func(f Field) bool { return f.Kind == Date })
	isWhole := len(terms.Of(value.Text()).Without(terms.Of(p.text+" "+p.day))) == 0 || Day(value.Text()) != ""
	if !isTime || !isWhole || len(fields) == 0 {
		return Entry{}, nil
	}
	if p.day == "" {
		return Entry{}, fmt.Errorf("%w which day “%s” is: give it with its year", ErrUnsure, p.text)
	}
	own := terms.Of(value.Field()).Without(terms.Of("date"))
	if named := slices.DeleteFunc(slices.Clone(fields), func(f Field) bool { return own.Shared(terms.Of(f.Label)) == 0 }); len(named) > 0 {
		fields = named
	}
	return a.placeDay(ctx, p, fields)
}

// placeDay spells the day as the field's present date is spelled.
func (a *assigner) placeDay(ctx context.Context, p period, fields []Field) (Entry, error) {
	chosen := 0
	if len(fields) > 1 {
		var err error
		if chosen, err = a.Pick(ctx, Question{a.inContext("Which field takes %q?", p.text), labelsOf(fields), ToWrite}); err != nil {
			return Entry{}, err
		}
	}
	entry := Entry{Field: fields[chosen], Text: p.day}
	for layout, spelled := range workflow.Spellings(p.day) {
		if layout == workflow.LayoutOf(entry.Field.Holds) {
			entry.Text = spelled
		}
	}
	return entry, nil
}

// isState is true for a value that only says that something has happened to a record, as "status: paid" does.
func isState(value intent.Value) bool {
	return slices.Contains([]string{"status", "state"}, value.Field()) && !sense.HasDigit(value.Text()) || Truth(value.Text()) != ""
}

// byState offers each change that a switch or a short list can make.
func (a *assigner) byState(ctx context.Context, value intent.Value) (Entry, error) {
	const few = 10
	if a.Step.Action != intent.Change || !isState(value) {
		return Entry{}, nil
	}
	fields := a.fields(func(f Field) bool {
		return f.isYesOrNo() || f.Kind == Choice && len(f.Options) <= few && !slices.ContainsFunc(f.Options, isName)
	})
	for i, f := range fields { // what has picked the rows is not their new state
		fields[i].Options = slices.DeleteFunc(slices.Clone(f.Options), func(option string) bool {
			return !f.isYesOrNo() && slices.ContainsFunc(a.Step.Match, func(phrase string) bool { return terms.Of(phrase).Equals(terms.Of(option)) })
		})
	}
	changes, options := changesOf(fields)
	if named := a.named(value); len(changes) > maxOptions && len(named) > 0 {
		changes, options = changesOf(named)
	}
	question := a.inContext("What is the %s now?", a.Step.Item)
	i, err := a.pickOrNone(ctx, question, options[:min(len(options), 2*maxOptions)], toChange)
	if err != nil || i < 0 {
		return Entry{}, err
	}
	return changes[i], nil
}

func changesOf(fields []Field) (changes []Entry, texts []string) {
	for _, f := range fields {
		if f.isYesOrNo() {
			changes, texts = append(changes, f.switched(true), f.switched(false)), append(texts, f.Label, "not "+f.Label)
			continue
		}
		for _, option := range f.Options {
			if option != f.Holds {
				changes, texts = append(changes, Entry{Field: f, Text: option}), append(texts, f.Label+" is "+option)
			}
		}
	}
	return changes, texts
}

// byAsking leaves out the fields that cannot take the value, and those with a text that it would wipe out.
func (a *assigner) byAsking(ctx context.Context, value intent.Value) (Entry, error) {
	text, isChange := value.Text(), a.Step.Action == intent.Change
	_, isNumber := Amount(text)
	fields := a.fields(func(f Field) bool {
		switch f.Kind {
		case Number:
			return figureFor(f, value) != ""
		case Date:
			return false
		case Choice, Toggle:
			isPlacedByState := isChange && isState(value)
			return !isNumber && !isSentence(text) && !isPlacedByState && Day(text) == ""
		case Lines:
			if Day(text) != "" {
				return false
			}
		}
		return sense.Fold(f.Label) != "id" && (f.Holds == "" || f.Kind == Labels || isLike(f.Holds, text))
	})
	narrow := func(fits func(Field) bool) {
		if slices.ContainsFunc(fields, fits) {
			fields = slices.DeleteFunc(fields, func(f Field) bool { return !fits(f) })
		}
	}
	narrow(func(f Field) bool { return f.Kind == Number || isSentence(text) && f.Kind == Lines })
	narrow(func(f Field) bool { return f.Kind != Number && sense.HasDigit(f.Holds) && isLike(f.Holds, text) })
	narrow(func(f Field) bool { return !isChange && f.Kind == Line && slices.Contains(f.Known, text) })
	if len(fields) == 1 && (!isChange || fields[0].Holds == "" && fields[0].Kind == Lines && isSentence(text)) {
		return a.entryFor(ctx, fields[0], value)
	}
	fields = fields[:min(len(fields), maxOptions)]
	question, options := a.inContext("Which field takes the %s %q?", value.Field(), text), labelsOf(fields)
	if isChange && len(fields) > 0 && !slices.ContainsFunc(fields, func(f Field) bool { return f.Kind != Number || f.Holds == "" }) {
		question = a.inContext("Which change records that?")
		for i, f := range fields {
			options[i] = fmt.Sprintf("%s goes from %s to %s", f.Label, f.Holds, figureFor(f, value))
		}
	}
	least := ToWrite
	if isChange && !slices.ContainsFunc(fields, func(f Field) bool { return f.Holds != "" || f.Column != "" }) {
		least = ToJudge // nothing shows that any of them is for such a value
	}
	i, err := a.pickOrNone(ctx, question, options, least)
	if err != nil || i < 0 {
		return Entry{}, err
	}
	return a.entryFor(ctx, fields[i], value)
}
