package learn

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"errand/internal/data/extract"
	"errand/internal/data/sense"
	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/internal/workflow"
)

// pickDates is for a calendar. Its field is set in one move where that does the same. Otherwise each day is picked
// by its date, and the turning of the months is left out.
func (l *learner) pickDates(run []*move) []*move {
	var days []string
	var last trace.Entry
	// isPlain is true if only days were picked, and isOwn if nothing was done but for the field.
	isPlain, isOwn := true, true
	for i, m := range run {
		switch entry := m.entry(); {
		case entry.Kind == trace.PickedDay:
			days, last = append(days, entry.Names[0]), entry
		case entry.Kind == trace.Turned, i == 0, entry.Serial == 0:
		case entry.Kind == trace.Closed:
			last, isPlain, isOwn = entry, isPlain && m.onlyCloses(), isOwn && !m.sent()
		case entry.Kind == trace.Adjusted:
			last, isPlain = entry, false
		default:
			isPlain, isOwn = false, isOwn && (entry.Kind == "" || entry.Since == last.Since)
		}
	}
	if days == nil {
		return nil
	}
	if isOwn && last.Direct && (last.Field.Role == "textbox" || last.Field.Role == "combobox") {
		if joined := l.setDates(run, last, days, isPlain); joined != nil {
			return only(joined)
		}
	}
	var kept []*move
	for i, m := range run {
		switch entry := m.entry(); {
		case entry.Kind == trace.PickedDay && len(m.Args) == 0:
			day := &move{Call: m.Call, joined: true, templated: true}
			day.Tool, day.Args = "browser_pick_day", map[string]any{"date": l.dateTemplate(entry.Names[0], labelOf(entry))}
			day.Trace.Changed = false // that day may be chosen already
			kept = append(kept, day)
		case entry.Kind == trace.Turned && m.harmless() && slices.ContainsFunc(run[i:], picksDay):
		default:
			kept = append(kept, m)
		}
	}
	return kept
}

func picksDay(m *move) bool { return m.entry().Kind == trace.PickedDay }

func labelOf(entry trace.Entry) string {
	if entry.Field == nil || sense.HasDigit(entry.Field.Name) {
		return "date"
	}
	return cmp.Or(entry.Field.Name, "date")
}

// setDates is nil unless the field has come to hold just the last day, the last two, or a value of the task.
func (l *learner) setDates(run []*move, last trace.Entry, days []string, isPlain bool) *move {
	field := *last.Field
	field.Input.Kind = view.DateInput
	joined := setTo(run, &field, "browser_set", map[string]any{})
	if joined == nil {
		return nil
	}
	joined.templated, joined.unshown = true, true
	holds := func(dates string) bool {
		return slices.ContainsFunc([]string{last.After[0], strings.Join(last.After, "\n")}, func(shown string) bool {
			return extract.SplitDates(shown) != nil && extract.ShowsMoments(shown, dates, l.When)
		})
	}
	for _, p := range l.params {
		if isMore := strings.Contains(p.text, ":") || len(extract.SplitDates(p.text)) == 2; isMore && holds(p.text) {
			p.uses++
			joined.Args["value"] = p.slot()
			return joined
		}
	}
	if !isPlain || strings.Contains(last.After[0], ":") {
		return nil
	}
	ends := days[max(0, len(days)-2):]
	ends = slices.Sorted(slices.Values(ends))
	switch label, day := labelOf(last), days[len(days)-1]; {
	case len(ends) == 2 && holds(ends[0]+" to "+ends[1]):
		joined.Args["value"] = l.dateTemplate(ends[0], label+" from") + " to " + l.dateTemplate(ends[1], label+" to")
	case holds(day):
		joined.Args["value"] = l.dateTemplate(day, label)
	default:
		return nil
	}
	return joined
}

// dateTemplate writes a day that was clicked. It follows the parameter that is that day, in whatever spelling.
func (l *learner) dateTemplate(day, label string) string {
	p := l.dateParam(day, label)
	if p == nil {
		if relative := l.relativeDate(day); relative != "" {
			return relative
		}
		for _, spelled := range workflow.Spellings(day) {
			p = cmp.Or(p, l.infer(spelled, label))
		}
	}
	if p == nil {
		if l.Request != "" {
			l.limit(ThatDay, "the request does not say why %s was picked: a replay picks that same day", day)
		}
		return day
	}
	p.uses++
	if p.text == day {
		return p.slot()
	}
	return "{{formatDate(" + workflow.Reference(p.name) + ", 'YYYY-MM-DD')}}"
}

// dateParam is the parameter whose value is a day, or nil. One that may be either of two days is given that spelling.
func (l *learner) dateParam(day, label string) *param {
	date, _ := time.Parse(time.DateOnly, day)
	fitting := slices.DeleteFunc(slices.Clone(l.params), func(p *param) bool {
		isDay := extract.PlainDate(p.text, l.When) == day || extract.IsDate(p.text) && extract.ShowsMoments(p.text, day, date)
		return !isDay || strings.Contains(p.text, ":")
	})
	if len(fitting) == 0 {
		return nil
	}
	p := slices.MinFunc(fitting, func(a, b *param) int { return a.uses - b.uses })
	if named := slices.IndexFunc(fitting, func(p *param) bool { return sense.Shares(p.name, label) }); named >= 0 {
		p = fitting[named]
	}
	if workflow.LayoutOf(p.text) == "" && l.entering(p.text) == nil {
		p.text = day
	}
	return p
}
