package ground

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"errand/internal/data/sense"
	"errand/internal/data/terms"
	"errand/internal/plan/intent"
)

// addDropped gives a new record what the request says and the plan has dropped. The form's own default would otherwise
// be saved in its stead.
func (a *assigner) addDropped(ctx context.Context) error {
	a.addOptions()
	a.addQuotation()
	for _, add := range []func(context.Context) error{a.addDays, a.addNumbers, a.addSwitches, a.addNames} {
		if err := add(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (a *assigner) isEntered(text string) bool {
	return slices.ContainsFunc(a.entries, func(e Entry) bool { return terms.Of(text).Within(terms.Of(e.Text)) })
}

func (a *assigner) addOptions() {
	unused := terms.Of(a.Unused)
	for _, f := range a.fields(func(f Field) bool { return f.Kind == Choice && !f.isYesOrNo() }) {
		named := slices.DeleteFunc(slices.Clone(f.Options), func(option string) bool {
			return !terms.Of(option).Within(unused) || sense.IsCommand(option) || sense.Denies(a.Request, option) || a.isEntered(option)
		})
		if len(named) == 1 {
			a.take(Entry{Field: f, Text: named[0]})
		}
	}
}

// addQuotation gives the only sentence in quotation marks that is left to the only large field that is.
func (a *assigner) addQuotation() {
	quotations := slices.DeleteFunc(sense.Quoted(a.Request), func(text string) bool { return !sense.Holds(a.Unused, text) || !isSentence(text) })
	fields := a.fields(func(f Field) bool { return f.Kind == Lines && f.Holds == "" })
	if len(quotations) == 1 && len(fields) == 1 {
		a.take(Entry{Field: fields[0], Text: quotations[0]})
	}
}

func (a *assigner) addDays(ctx context.Context) error {
	for _, p := range periodsIn(a.Request, time.Now()) {
		fields := a.fields(func(f Field) bool { return f.Kind == Date })
		if p.day == "" || len(fields) == 0 || a.isSet(p) || !sense.HasDigit(p.text) {
			continue
		}
		entry, err := a.placeDay(ctx, p, fields)
		if err != nil {
			return err
		}
		a.take(entry)
	}
	return nil
}

// addNumbers places one that the request writes out, as in "three of them".
func (a *assigner) addNumbers(context.Context) error {
	figures := slices.DeleteFunc(terms.SpelledNumbers(a.Unused), a.isEntered)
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

// addSwitches sets those that the request names, as in "she has not paid".
func (a *assigner) addSwitches(context.Context) error {
	for _, f := range a.fields(Field.isYesOrNo) {
		if sense.Holds(a.Unused, f.Label) && !sense.IsName(strings.TrimSpace(a.Unused[sense.Index(a.Unused, f.Label)[0]:])) {
			a.take(f.switched(!intent.LeavesOut(a.Request, f.Label)))
		}
	}
	return nil
}

// addNames places those such as a town. One that has no place is left to stop the run.
func (a *assigner) addNames(ctx context.Context) error {
	for _, name := range intent.Names(a.Request) {
		if a.isEntered(name) || !sense.Holds(a.Unused, name) {
			continue
		}
		entry, err := a.byAlias(ctx, intent.Value{"", name})
		if err != nil {
			return err
		}
		if a.take(entry) {
			continue
		}
		fields := a.fields(func(f Field) bool { return f.isShort() && f.Holds == "" })
		chosen := slices.IndexFunc(fields, func(f Field) bool { return slices.Contains(f.Known, name) })
		if chosen < 0 {
			if chosen, err = a.pickOrNone(ctx, a.inContext("Which field takes %q?", name), labelsOf(fields), ToWrite); err != nil {
				return err
			}
		}
		if chosen >= 0 {
			a.take(Entry{Field: fields[chosen], Text: name})
		}
	}
	return nil
}

// Figures lists the values of a request that must be used as they are. A day is written as 2030-12-31, and a longer time
// is left out.
func Figures(request string) (figures []string) {
	for _, p := range periodsIn(request, time.Now()) {
		if p.day != "" && sense.HasDigit(p.text) {
			figures = append(figures, p.day)
		}
		if len(sense.Words(p.text)) > 1 || !sense.HasDigit(p.text) {
			request = strings.Replace(request, p.text, " ", 1)
		}
	}
	return slices.Concat(figures, sense.Values(request), intent.Names(request))
}
