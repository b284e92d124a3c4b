package chore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"errand/internal/data/terms"
	"errand/internal/plan/ground"
	"errand/internal/plan/intent"
	"errand/internal/plan/sitemap"
)

// chosen is the records that a step is about.
type chosen struct {
	*source
	ground.Selection
}

// errAbsent is matched by the error for a record that a whole list does not have.
var errAbsent = errors.New("there is no such record")

// candidate is a source with the evidence that a step is about it.
type candidate struct {
	*source
	// isNamed is true if it is called as the step's item is, and isWhole if it has every phrase that picks the records.
	isNamed, isWhole bool
	// hasTitle is true if one of its pages is called as a phrase is.
	hasTitle bool
	// found counts the step's phrases that it has, and echoes weighs the lesser evidence.
	found, echoes int
}

func (d *doer) weigh(ctx context.Context, g *ground.Grounder, s *source) candidate {
	c := candidate{source: s, isNamed: isCalled(s.Name, g.Step.Item) || s.kind.Mail && isCalled("mail email", g.Step.Item)}
	c.found, c.isWhole = g.Evidence(ctx, &s.Table)
	if !s.OfPages && s.kind.Shape.IsTable {
		c.echoes = g.Echoes(&s.Table)
	}
	for _, page := range s.pages {
		isTitle := func(phrase string) bool { return terms.Of(page.Title).Within(terms.Of(phrase + " " + g.Step.Item)) }
		c.hasTitle = c.hasTitle || slices.ContainsFunc(g.Step.Match, isTitle)
	}
	return c
}

func isCalled(name, item string) bool {
	return terms.Of(item).Shared(terms.Of(name)) > 0 || terms.Of(concepts(item)).Shared(terms.Of(concepts(name))) > 0
}

func (c candidate) score() int {
	score := 4 * c.found
	if c.isNamed {
		score += 6
	}
	if c.hasTitle {
		score += 2
	}
	if c.isWhole && c.found > 0 {
		score += 2
	}
	return score + min(c.echoes, 3)
}

// isEvident is true for a list that leaves no need to search the site. first is that of the first page.
func (c candidate) isEvident(first *source, step intent.Step) bool {
	return c.isNamed && (c.found > 0 || len(step.Match) == 0) || c.isWhole && c.source == first
}

// find chooses a step's records. A map from another day that does not lead to them is made anew.
func (d *doer) find(ctx context.Context, step intent.Step) (chosen, error) {
	g := d.grounder(step)
	s, err := d.sourceFor(ctx, g)
	if errors.As(err, new(*ground.NoMatchError)) {
		var isNew bool
		if isNew, _ = d.explore(ctx); isNew {
			s, err = d.sourceFor(ctx, g)
		}
	}
	if err != nil {
		return chosen{}, d.absent(step, nil, err)
	}
	if err := d.complete(ctx, s); err != nil {
		return chosen{}, err
	}
	selection, err := g.Select(ctx, &s.Table)
	if next := d.runnerUp(ctx, g, s, err); next != nil && d.complete(ctx, next) == nil {
		if other, err := d.grounder(step).Select(ctx, &next.Table); err == nil {
			return chosen{next, other}, nil
		}
	}
	if other := d.fullerThan(s); err == nil && other != nil && (len(selection.Picked) != 1 || !step.Action.Writes() || !selection.IsPlain) {
		return chosen{}, fmt.Errorf("%w that %s has them all, since %s has others", ground.ErrUnsure, s.heading(), other.heading())
	}
	if errors.As(err, new(*ground.NoMatchError)) && !s.OfPages && d.weigh(ctx, g, s).score() == 0 {
		return chosen{}, fmt.Errorf("no list with such a %s was found: %w", step.Item, err) // it may well be in another
	}
	return chosen{s, selection}, d.absent(step, s, err)
}

// fullerThan returns a list with rows that another of its kind lacks, if that one is only a filter which the request does
// not name. It may be nil.
func (d *doer) fullerThan(s *source) *source {
	name, _, _ := strings.Cut(s.Name, ": ")
	address, err := url.Parse(s.place.Route.Address)
	if err != nil || address.RawQuery == "" || s.kind.Mail || s.place.Route.Is(d.start) || terms.Of(name).Within(terms.Of(d.request)) {
		return nil
	}
	for _, other := range d.site.lists {
		if other.partial == nil && slices.Equal(other.Columns, s.Columns) && !s.includes(other) {
			return other
		}
	}
	return nil
}

// runnerUp is the list to try for a question, if the first has had nothing for a phrase that this one has. It may be nil.
func (d *doer) runnerUp(ctx context.Context, g *ground.Grounder, first *source, err error) *source {
	if err == nil || g.Step.Action.Writes() || !errors.As(err, new(*ground.NoMatchError)) && !errors.Is(err, ground.ErrUnsure) {
		return nil
	}
	had := d.weigh(ctx, g, first).found
	for _, c := range d.candidates(ctx, g) {
		if c.found > had && !slices.Equal(c.Columns, first.Columns) {
			return c.source
		}
	}
	return nil
}

// absent tells the person of a phrase that nothing has.
func (d *doer) absent(step intent.Step, s *source, err error) error {
	missing, isMissing := errors.AsType[*ground.NoMatchError](err)
	if !isMissing || !missing.Certain || s == nil && !d.isApplication {
		return err
	}
	where := "that errand has found on the site"
	if s != nil && !s.OfPages {
		where = "in " + s.heading()
	}
	d.tell("No such %s was found: nothing %s matches %s.", step.Item, where, intent.Quote(missing.Phrases, " and "))
	return fmt.Errorf("%w: %w", errAbsent, err)
}

// sourceFor takes the mailbox on the first page if that fits in every way, and otherwise the best that the site has.
func (d *doer) sourceFor(ctx context.Context, g *ground.Grounder) (*source, error) {
	first, err := d.startList(ctx)
	if err != nil {
		return nil, err
	}
	if first != nil && first.kind.Mail && !d.site.hasAll {
		if c := d.weigh(ctx, g, first); c.isNamed && c.isWhole {
			return first, nil
		}
	}
	if err := d.readAll(ctx); err != nil {
		return nil, err
	}
	candidates := d.candidates(ctx, g)
	if len(candidates) == 0 || !candidates[0].isEvident(first, g.Step) {
		pages, err := d.pagesFor(ctx, g)
		if err != nil {
			return nil, err
		}
		candidates = d.candidates(ctx, g)
		if pages != nil {
			candidates = append(candidates, d.weigh(ctx, g, pages))
			slices.SortStableFunc(candidates, func(a, b candidate) int { return b.score() - a.score() })
		}
	}
	return d.best(ctx, g, candidates)
}

// pagesFor searches the site. The tables on the pages that it finds are lists like any other.
func (d *doer) pagesFor(ctx context.Context, g *ground.Grounder) (*source, error) {
	phrases := slices.Concat(g.Step.Match, g.Step.Omit)
	if len(g.Step.Match) > 0 {
		phrases = append(phrases, g.Step.Item)
	}
	pages, err := d.searched(ctx, phrases)
	if pages == nil {
		return nil, err
	}
	for _, page := range pages.pages {
		if err := d.addList(ctx, page.Place); err != nil {
			return nil, err
		}
	}
	return pages, nil
}

// candidates has one list of each kind, the best first.
func (d *doer) candidates(ctx context.Context, g *ground.Grounder) (candidates []candidate) {
	asked := terms.Of(d.request)
	for _, value := range g.Step.Set { // a list of those that have the new value lacks the ones that are to get it
		asked = asked.Without(terms.Of(value.Text()))
	}
	for _, s := range d.site.lists {
		c := d.weigh(ctx, g, s)
		i := slices.IndexFunc(candidates, func(other candidate) bool { return slices.Equal(other.Columns, s.Columns) })
		if i < 0 {
			candidates = append(candidates, c)
			continue
		}
		other := candidates[i]
		ownWords := terms.Of(s.Name).Without(terms.Of(other.Name))
		isAskedFor := ownWords.Within(asked)
		if len(ownWords) > 0 && ownWords.Within(terms.Of(d.request)) && !isAskedFor {
			continue
		}
		hasMore := len(s.Rows) > len(other.Rows) && s.includes(other.source) && !terms.Of(other.Name).Without(terms.Of(s.Name)).Within(asked)
		isPlainer := !strings.Contains(s.place.Route.Address, "?") && strings.HasPrefix(other.place.Route.Address, s.place.Route.Address+"?") &&
			!other.includes(s) && !other.place.Route.Is(d.start)
		if isAskedFor || hasMore || isPlainer || c.isWhole && !other.isWhole && !s.kind.Mail {
			c.isNamed = c.isNamed || other.isNamed
			candidates[i] = c
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score(), a.score()) })
	return candidates
}

// includes reports whether a list has all the rows of another of its kind.
func (s *source) includes(other *source) bool {
	has := map[string]bool{}
	for row := range s.Rows {
		has[s.identity(row)] = true
	}
	return !slices.ContainsFunc(other.All(), func(row int) bool { return !has[other.identity(row)] })
}

// fullest keeps, of several views of the same records, the one with the most rows. A list that is called by nothing but
// the item leaves out one such as "Ticket types".
func fullest(candidates []candidate, start sitemap.Route, item string) (kept []candidate) {
	candidates = slices.Clone(candidates)
	slices.SortStableFunc(candidates, func(a, b candidate) int { return len(b.Rows) - len(a.Rows) })
	for _, c := range candidates {
		if c.place.Route.Is(start) || !slices.ContainsFunc(kept, func(other candidate) bool { return other.isKindOf(c.source) }) {
			kept = append(kept, c)
		}
	}
	if i := slices.IndexFunc(kept, func(c candidate) bool { return c.place.Route.Is(start) }); i > 0 {
		kept[0], kept[i] = kept[i], kept[0]
	}
	isQualified := func(c candidate) bool {
		name, _, _ := strings.Cut(c.Name, ": ")
		own := terms.Of(name)
		return len(own) > 1 && !own[len(own)-1:].Within(terms.Of(item)) && own[:1].Within(terms.Of(item))
	}
	if plain := slices.DeleteFunc(slices.Clone(kept), isQualified); len(plain) > 0 {
		return plain
	}
	return kept
}

// isKindOf is true for two lists that have most of their columns in common.
func (s *source) isKindOf(other *source) bool {
	const least = 4
	shared := terms.Set(s.Columns).Shared(other.Columns)
	return slices.Equal(s.Columns, other.Columns) || shared >= least && 3*shared >= 2*min(len(s.Columns), len(other.Columns))
}

// namingColumns is how many columns tell a model what a list has.
const namingColumns = 4

// best asks only where the evidence leaves a tie.
func (d *doer) best(ctx context.Context, g *ground.Grounder, candidates []candidate) (*source, error) {
	if len(candidates) == 0 {
		return nil, &ground.NoMatchError{Phrases: g.Step.Match, Certain: len(g.Step.Match) > 0 && !terms.HasHan(fmt.Sprint(g.Step.Match))}
	}
	first := candidates[0]
	isRivalled := slices.ContainsFunc(candidates[1:], func(c candidate) bool { return c.found >= first.found && !c.OfPages })
	if !first.isNamed && isRivalled && !g.Step.Action.Writes() {
		d.outcome.Proved = false // nothing on the site says that this is the list that was meant
	}
	top := first.score()
	candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return c.score() < top })
	if isTable := func(c candidate) bool { return c.OfPages || c.kind.Shape.IsTable }; slices.ContainsFunc(candidates, isTable) {
		candidates = slices.DeleteFunc(candidates, func(c candidate) bool { return !isTable(c) }) // cards may be any part of a page
	}
	if candidates = fullest(candidates, d.start, g.Step.Item); len(candidates) == 1 {
		return candidates[0].source, nil
	}
	if first = candidates[0]; top > 0 && first.place.Route.Is(d.start) {
		return first.source, nil // the person has begun there
	}
	if len(candidates) == 2 && top > 0 && candidates[1].OfPages {
		return candidates[0].source, nil // a search finds a list's records too
	}
	var names []string
	for _, c := range candidates {
		name, _, _ := strings.Cut(c.Name, ": ")
		names = append(names, name+" ("+strings.Join(c.Columns[:min(len(c.Columns), namingColumns)], ", ")+")")
	}
	text := fmt.Sprintf("\"%s\"\nWhich list has the %ss?", d.request, g.Step.Item)
	question := ground.Question{Text: text, Options: names, Least: ground.ToWrite}
	if top == 0 {
		question.Least = ground.ToGuess
	}
	i, err := g.Pick(ctx, question)
	return candidates[i].source, err
}
