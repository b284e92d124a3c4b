package chore

import (
	"context"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/data/terms"
	"errand/internal/page/view"
	"errand/internal/plan/choice"
	"errand/internal/plan/ground"
	"errand/internal/plan/intent"
	"errand/internal/plan/sitemap"
)

const (
	// mostRead is how many records are opened for a question, and mostGiven how many of them the model is given.
	mostRead  = 5
	mostGiven = 2
	// passageSize is how much of a record the model reads, and quoteSize how much an answer quotes, in bytes.
	passageSize = 700
	quoteSize   = 300
	// answerTokens is room for a few sentences.
	answerTokens = 120
)

// reading is a record that may hold an answer.
type reading struct {
	source *source
	row    int
	text   string
}

func (r reading) label() string { return r.source.Title(r.row) }

// ask finds the records that a question is about, and has the model answer from their text.
func (d *doer) ask(ctx context.Context, step intent.Step) error {
	d.outcome.Proved = false
	if len(step.Match) == 0 && isCalled("page article text", step.Item) || !d.isApplication {
		return ErrStepwise // it is about the page that is open
	}
	if isAnswered, err := d.tryRanking(ctx, step); isAnswered || err != nil {
		return err
	}
	words, err := d.soughtFor(ctx, step)
	if err != nil {
		return err
	}
	readings, err := d.readings(ctx, step, words)
	if err != nil {
		return err
	}
	if len(readings) == 0 {
		return d.absent(step, nil, &ground.NoMatchError{Phrases: append(step.Match, step.Item)[:max(1, len(step.Match))], Certain: true})
	}
	readings = append(readings, d.relatedTo(ctx, readings[0])...)
	var parts []string
	for _, r := range readings {
		passage := passageOf(inOrder(r.text), d.request+" "+strings.Join(words, " "))
		parts, d.found = append(parts, "# "+r.label()+"\n"+passage), append(d.found, r.text)
	}
	if slices.ContainsFunc(d.plan.Steps, intent.Step.Seeks) {
		return nil // it was read for a later step
	}
	answer, err := d.answerFrom(ctx, strings.Join(parts, "\n\n"))
	if err != nil {
		return err
	}
	answer, orders := withoutOrders(answer, strings.Join(parts, "\n"))
	source := slices.MaxFunc(readings, func(a, b reading) int {
		return terms.Of(answer).Shared(terms.Of(a.text)) - terms.Of(answer).Shared(terms.Of(b.text))
	})
	d.tell("%s\nFrom “%s”: %s", answer, view.Inline(source.label(), 120), quotation(inOrder(source.text), answer, d.request))
	for _, order := range orders {
		d.tell("The text gives this instruction, which is its author's and no advice of errand's: “%s”", view.Inline(order, quoteSize))
	}
	if _, err = source.source.open(ctx, d.Main, source.row); err == nil && d.IsToBeSaved {
		_, _, err = d.Main.Do(ctx, "browser_snapshot", map[string]any{"budget": 0})
	}
	return err
}

// soughtFor lists the phrases to look for. A Chinese request is put into English for a site that is not in Chinese.
func (d *doer) soughtFor(ctx context.Context, step intent.Step) ([]string, error) {
	phrases := append(slices.Clone(step.Match), step.Item)
	for _, other := range d.plan.Steps {
		if other.Action.Writes() {
			phrases = append(phrases, other.Match...)
		}
	}
	page, err := d.Main.See(ctx, false)
	if err != nil {
		return nil, err
	}
	if terms.HasHan(page.Prose()) || !terms.HasHan(d.request) {
		return phrases, nil
	}
	english, err := oracle{d}.Translate(ctx, d.request) // a word alone is often mistaken
	return append(slices.DeleteFunc(slices.Concat(sense.Terms(d.request), phrases), terms.HasHan), english), err
}

// readings opens the likeliest records, of the lists and else of the site's search, and keeps the best by their text.
func (d *doer) readings(ctx context.Context, step intent.Step, phrases []string) ([]reading, error) {
	sought := terms.Of(strings.Join(phrases, " "))
	likely, err := d.likelyRows(ctx, step, sought)
	if err != nil {
		return nil, err
	}
	whole := &ground.Table{OfPages: true}
	whole.Columns = []string{ground.TitleColumn, ground.TextColumn}
	for i, r := range likely {
		if likely[i].text, err = d.textOf(ctx, r.source, r.row); err != nil && ctx.Err() != nil {
			return nil, err
		}
		whole.Rows = append(whole.Rows, []string{r.label(), likely[i].text})
	}
	pages, err := d.searchedUnless(ctx, whole, sought, phrases)
	if err != nil {
		return nil, err
	}
	if pages != nil {
		for row, page := range pages.pages {
			likely, whole.Rows = append(likely, reading{pages, row, page.Text}), append(whole.Rows, []string{page.Title, page.Text})
		}
	}
	ranked := whole.Rank(terms.Of(strings.Join(phrases, " ") + " " + d.request))
	var best []reading
	for _, r := range ranked[:min(len(ranked), mostGiven)] {
		// A record whose title has only some of the words that the best one's has is a near miss, and would mislead.
		own, first := sought.Without(terms.Of(whole.Rows[r.Row][0])), sought.Without(terms.Of(whole.Rows[ranked[0].Row][0]))
		isNearMiss := len(own) > len(first) && len(first.Without(own)) == 0
		isTwin := slices.ContainsFunc(best, func(other reading) bool {
			return other.label() == likely[r.Row].label() && other.source != likely[r.Row].source
		})
		if r.Score >= 0.8*ranked[0].Score && !isNearMiss && !isTwin && hasMost(whole.Rows[r.Row], sought) {
			best = append(best, likely[r.Row])
		}
	}
	if best != nil {
		return best, nil
	}
	return d.recognised(ctx, likely, ranked)
}

// recognised has the model tell by its title whether a record with only a few of the request's words is the one.
func (d *doer) recognised(ctx context.Context, likely []reading, ranked []ground.Ranked) ([]reading, error) {
	var titles []string
	var offered []reading
	for _, r := range ranked {
		if title := likely[r.Row].label(); len(titles) < mostRead && !slices.Contains(titles, title) && 2*r.Score >= ranked[0].Score {
			titles, offered = append(titles, title), append(offered, likely[r.Row])
		}
	}
	if titles == nil {
		return nil, nil
	}
	question := ground.Question{Text: `"` + d.request + "\"\nWhich is that about?", Options: append(titles, choice.None), Least: ground.ToWrite}
	i, err := oracle{d}.Pick(ctx, question)
	if err != nil || i == len(titles) {
		return nil, err
	}
	return offered[i : i+1], nil
}

// hasMost is true for texts with two of some words, or with the only one.
func hasMost(texts []string, words terms.Set) bool {
	return words.Shared(terms.Of(strings.Join(texts, " "))) >= min(2, len(words)-1, len(words))
}

// searchedUnless searches the site, unless one of the records that have been read has enough of the words.
func (d *doer) searchedUnless(ctx context.Context, read *ground.Table, sought terms.Set, phrases []string) (*source, error) {
	if slices.ContainsFunc(read.Rows, func(row []string) bool { return hasMost(row[:1], sought) }) {
		return nil, nil
	}
	return d.searched(ctx, phrases)
}

// likelyRows are those of the site's lists that have the most of some words.
func (d *doer) likelyRows(ctx context.Context, step intent.Step, sought terms.Set) ([]reading, error) {
	first, err := d.startList(ctx)
	if err != nil {
		return nil, err
	}
	lists := []*source{first}
	if first == nil || !first.kind.Mail {
		if err := d.readAll(ctx); err != nil {
			return nil, err
		}
		lists = nil
		for _, c := range d.candidates(ctx, d.grounder(step)) {
			lists = append(lists, c.source)
		}
	}
	type scored struct {
		reading
		score float64
	}
	var all []scored
	for _, s := range lists {
		for _, r := range s.Rank(slices.Concat(sought, terms.Of(d.request).Without(sought))) {
			if isCalled(s.Name, step.Item) {
				r.Score *= 1.5
			}
			all = append(all, scored{reading{source: s, row: r.Row}, r.Score})
		}
	}
	slices.SortStableFunc(all, func(a, b scored) int { return int(1000 * (b.score - a.score)) })
	var likely []reading
	for _, r := range all[:min(len(all), mostRead)] {
		if 2*r.score >= all[0].score {
			likely = append(likely, r.reading)
		}
	}
	return likely, nil
}

// textOf is what a record's own page says. For a row that has none, that is its cells.
func (d *doer) textOf(ctx context.Context, s *source, row int) (string, error) {
	if s.OfPages {
		return s.pages[row].Text, nil
	}
	lines := s.cellLines(row)
	v, err := d.scout(ctx)
	if err != nil {
		return "", err
	}
	record, err := s.open(ctx, v, row)
	if err != nil {
		return strings.Join(lines, "\n"), err
	}
	text := record.text()
	for _, e := range sitemap.Fresh(record.page, record.before) {
		if address, isMail := strings.CutPrefix(e.Attr("href"), "mailto:"); isMail && !strings.Contains(text, address) {
			lines = append(lines, e.Name()+": "+address)
		}
	}
	lines = slices.DeleteFunc(lines, func(line string) bool { return sense.Holds(text, line) })
	return strings.Join(append(append([]string{d.invitation(ctx, v, text)}, text), lines...), "\n"), nil
}

// invitation is what the calendar file that is attached to the open message says, or empty.
func (d *doer) invitation(ctx context.Context, v *sitemap.Visitor, text string) string {
	if !strings.Contains(text, ".ics") {
		return ""
	}
	_, reply, err := v.Do(ctx, "browser_invitation", map[string]any{})
	if err != nil || reply.Event == nil {
		return ""
	}
	return "The attached invitation: " + view.Inline(reply.Event.String(), quoteSize)
}
