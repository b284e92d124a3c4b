package ground

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"errand/internal/data/sense"
	"errand/internal/data/terms"
	"errand/internal/plan/intent"
)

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
	values := a.withNamesParted(a.withPlaceParted(ctx, g.Step.Set))
	for _, place := range []way{a.asDate, a.byOption, a.byLabel, a.byAlias, a.bySwitch, a.inText, a.asName, a.byState, a.byAsking} {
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
	if g.Step.Action == intent.Change {
		return a.entries, nil
	}
	a.nameRecord(fields)
	err := a.addDropped(ctx)
	return a.entries, err
}

// withPlaceParted makes two values of a new name such as "Ida Wood of Ely", if its last word belongs in another field.
func (a *assigner) withPlaceParted(ctx context.Context, values []intent.Value) []intent.Value {
	words := strings.Fields(values[0].Text())
	last := len(words) - 1
	isQuoted := slices.Contains(sense.Quoted(a.Request), values[0].Text())
	if a.Step.Action == intent.Change || last < 2 || len(terms.Of(words[last-1])) > 0 || !sense.IsName(words[last]) || isQuoted {
		return values
	}
	fields := a.fields(Field.isShort)
	i := slices.IndexFunc(fields, func(f Field) bool { return slices.Contains(f.Known, words[last]) })
	if i < 0 && len(fields) > 1 {
		i, _ = a.pickOrNone(ctx, a.inContext("Which field takes %q?", words[last]), labelsOf(fields), ToJudge) // if unsure, it stays whole
	}
	if i <= 0 {
		return values
	}
	name := intent.Value{values[0].Field(), strings.Join(words[:last-1], " ")}
	return slices.Concat([]intent.Value{name, {fields[i].Label, words[last]}}, values[1:])
}

// withNamesParted makes two values of a person's name, for a form that has a field for each part.
func (a *assigner) withNamesParted(values []intent.Value) []intent.Value {
	has := func(concept string) bool {
		return slices.ContainsFunc(a.free, func(f Field) bool { return slices.Contains(sense.Concepts(f.Label), concept) })
	}
	for i, value := range values {
		parts := strings.Fields(value.Text())
		isWhole := slices.ContainsFunc(a.free, func(f Field) bool { return sense.Fold(f.Label) == sense.Fold(value.Field()) })
		if has("forename") && has("surname") && isName(value.Text()) && len(parts) == 2 && !isWhole && (i == 0 || value.Field() == "name") {
			return slices.Replace(slices.Clone(values), i, i+1, intent.Value{"first name", parts[0]}, intent.Value{"last name", parts[1]})
		}
	}
	return values
}

// nameRecord moves a short text from a form's large field to its first line, if that would otherwise stay empty.
func (a *assigner) nameRecord(fields []Field) {
	const mostWords = 12
	isTyped := func(e Entry) bool { return e.Field.Kind == Line }
	at := slices.IndexFunc(a.entries, func(e Entry) bool { return e.Field.Kind == Lines && len(sense.Words(e.Text)) <= mostWords })
	first := slices.IndexFunc(fields, func(f Field) bool { return f.Kind == Line && sense.Fold(f.Label) != "id" })
	if at < 0 || first < 0 || fields[first].Holds != "" || slices.ContainsFunc(a.entries, isTyped) {
		return
	}
	if label := a.entries[at].Field.Label; !sense.Holds(sense.Unquoted(a.Request), label) {
		a.entries[at].Field = fields[first]
	}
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
	names := a.otherNames(ctx, value.Text())
	if having := a.optionsWith(value.Text()); sense.IsName(value.Text()) && len(having) == 1 {
		names = append(names, having[0])
	}
	return a.offering(ctx, value, names)
}

// optionsWith lists, each once, the options that have a text as it is spelled, as "Ida Wood" has "Ida".
func (a *assigner) optionsWith(text string) (having []string) {
	for _, f := range a.free {
		for _, option := range f.Options {
			if sense.Holds(option, text) && !slices.Contains(having, option) {
				having = append(having, option)
			}
		}
	}
	return having
}

func (a *assigner) offering(ctx context.Context, value intent.Value, texts []string) (Entry, error) {
	fields := a.fields(func(f Field) bool { return optionFor(f, texts...) != "" && !f.isYesOrNo() })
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
		if found := a.fields(func(f Field) bool { return fits(concepts(f.Label)) }); len(found) > 0 {
			return found
		}
	}
	return a.fields(func(f Field) bool { return f.isYesOrNo() && terms.AreKin(value.Field(), f.Label) })
}

func (a *assigner) closest(ctx context.Context, value intent.Value, fields []Field) (Field, error) {
	if len(fields) == 1 {
		return fields[0], nil
	}
	if i := slices.IndexFunc(fields, func(f Field) bool { return sense.Fold(f.Label) == sense.Fold(value.Field()) }); i >= 0 {
		return fields[i], nil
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

// bySwitch turns on the one that is called by a word of the request, as Hidden is by "hide".
func (a *assigner) bySwitch(ctx context.Context, value intent.Value) (Entry, error) {
	const leastStem, mostEnding = 3, 3
	stem := strings.Join(terms.Of(value.Text()), " ")
	fields := a.fields(func(f Field) bool {
		ending, begins := strings.CutPrefix(strings.Join(terms.Of(f.Label), " "), stem)
		return f.isYesOrNo() && len(stem) >= leastStem && begins && len(ending) <= mostEnding
	})
	if len(fields) != 1 {
		return Entry{}, nil
	}
	if isOrder := strings.HasPrefix(sense.Fold(a.Request), sense.Fold(value.Text())+" "); isOrder {
		return fields[0].switched(true), nil
	}
	return a.askSwitch(ctx, fields[0])
}

// asName gives a new record's first field, which names it, the first text that has no other place.
func (a *assigner) asName(ctx context.Context, value intent.Value) (Entry, error) {
	texts := a.fields(func(f Field) bool { return sense.Fold(f.Label) != "id" })
	isFirst := value == a.Step.Set[0] && len(texts) > 0 && (texts[0].Kind == Line || texts[0].Kind == Lines)
	if a.Step.Action == intent.Change || !isFirst {
		return Entry{}, nil
	}
	return a.entryFor(ctx, texts[0], value)
}

func isSentence(text string) bool {
	return len(sense.Words(text)) > 3 && strings.ContainsFunc(text, unicode.IsLetter)
}

// isLike is true for two texts of one build: both with digits or both without, and of about one length.
func isLike(a, b string) bool {
	return sense.HasDigit(a) == sense.HasDigit(b) && len(a) <= 2*len(b) && len(b) <= 2*len(a)
}

// Placed counts the step's values for which a form has a field that is called so, or that offers the value.
func (g *Grounder) Placed(ctx context.Context, fields []Field) (count int) {
	for _, value := range g.Step.Set {
		texts := append(g.otherNames(ctx, value.Text()), value.Text())
		_, isTime := g.periodOf(value.Text())
		takes := func(f Field) bool {
			return sense.Shares(f.Label, value.Field()) && (!f.isYesOrNo() || isState(value)) || optionFor(f, texts...) != "" || isTime && f.Kind == Date
		}
		if slices.ContainsFunc(fields, takes) {
			count++
		}
	}
	return count
}
