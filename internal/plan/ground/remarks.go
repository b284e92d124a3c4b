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

// A plan may drop a condition whose words no row has, such as "that he hasn't finished" or "in May". Its form shows it.

// heedPeriods takes a time that the plan has dropped for a condition. Before a write it may as well be a remark, as in
// "Ann is away until May", so there it only settles which one record is meant.
func (s *selector) heedPeriods(ctx context.Context) error {
	for _, p := range periodsIn(s.Request, time.Now()) {
		found := s.during(s.table, p)
		if len(s.rows) < 2 || len(found) == 0 || !sense.Holds(s.Unused, p.text) || s.isSet(p) {
			continue
		}
		if !slices.ContainsFunc(found, func(c condition) bool { return len(c.among(s.rows)) > 0 }) && s.Step.Action.Writes() {
			continue
		}
		c, err := s.settle(ctx, p.text, found, s.rows)
		if err != nil {
			return err
		}
		left := len(c.among(s.rows))
		if left == len(s.rows) {
			continue
		}
		isCondition := !s.Step.Action.Writes()
		if !isCondition && left == 1 {
			if isCondition, err = s.meansOne(ctx); err != nil {
				return err
			}
		}
		if err := s.heed(ctx, mention{c, p.text, isCondition}); err != nil {
			return err
		}
	}
	return nil
}

// isSet is true for a period that is one of the step's new values.
func (g *Grounder) isSet(p period) bool {
	return slices.ContainsFunc(g.Step.Set, func(value intent.Value) bool {
		own, isTime := g.periodOf(value.Text())
		return isTime && own == p
	})
}

var stateAfter = vocabulary.Regexp(`(?i)(?:(<denying>)|<relating>)(?: ?(?:(<denying>)|<relating>))*((?: [\w']+){1,4}|[^\P{Han}的]{1,4}的)`)

// heedStates asks what a dropped phrase after "not" or "that are" says of the rows. Most say nothing.
func (s *selector) heedStates(ctx context.Context) error {
	for _, groups := range stateAfter.FindAllStringSubmatch(sense.Unquoted(s.Request), -1) {
		phrase := strings.TrimSuffix(strings.TrimSpace(groups[3]), "的")
		words := terms.Of(phrase)
		isHeeded := words.Shared(terms.Of(strings.Join(textsOf(s.conditions), " ")+" "+s.Step.Item)) > 0
		isDenied := groups[1]+groups[2] != ""
		forbids := isDenied && sense.Alters(phrase) && !strings.Contains(phrase, "ed")
		if len(s.rows) < 2 || !words.Within(terms.Of(s.Unused)) || isHeeded || forbids || Extreme(phrase) != "" {
			continue
		}
		kinds := slices.DeleteFunc(s.table.kinds(s.rows), func(c condition) bool { return len(c.among(s.due()))%max(1, len(s.due())) == 0 })
		i, err := s.meaning(ctx, s.table, phrase, kinds, ToWrite)
		if err != nil {
			return err
		}
		if i < 0 {
			continue
		}
		c := kinds[i]
		if isDenied != intent.IsExcepted(s.Request, phrase) {
			c = c.negated()
		}
		c.value, s.isPlain = "", false
		s.require(c)
	}
	return nil
}

// checkSpared refuses a write to several rows while the request spares some, and none has been left out.
func (s *selector) checkSpared(context.Context) error {
	leavesOut := slices.ContainsFunc(s.conditions, func(c condition) bool { return strings.HasPrefix(c.text, "not ") })
	if spared := intent.Spared(s.Request); s.Step.Action.Writes() && len(s.rows) > 1 && len(spared) > 0 && !leavesOut {
		return fmt.Errorf("%w what “%s” leaves out", ErrUnsure, strings.TrimSpace(spared[0]))
	}
	return nil
}
