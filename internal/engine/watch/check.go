package watch

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"errand/internal/data/extract"
	"errand/internal/page/view"
)

const (
	// maxTold is the most lines of a change in a notice.
	maxTold = 20
	// maxLooks is how often a page that varies is loaded before a change counts: an advert may come twice in a row.
	// A table may have many pages, and gets maxTableLooks.
	maxLooks      = 5
	maxTableLooks = 3
)

const unchanged = "Nothing has changed."

// change is how new looks, where they agree, differ from the baseline. There is none if told is empty.
type change struct {
	told           []string
	added, removed []string
	files          []File
	kept           baseline
}

// check is one comparison of a page with its baseline.
type check struct {
	Spec
	comparer comparer
	old      baseline
	looks    []Sight
}

// Check compares the page with what was seen. If the first look differs it looks again: what differs between looks,
// such as a token or a counter, is noise. They must be over a second apart, so that a running clock is among that.
// A look that finds something else in the place of what is watched is a Mismatch.
func (s Spec) Check(seen string, look func() (Sight, error)) (Finding, error) {
	c, err := s.newCheck(seen)
	if err != nil {
		return Finding{}, err
	}
	for {
		sight, err := look()
		if err == nil {
			sight, err = c.admit(sight)
		}
		if err != nil {
			return Finding{}, err
		}
		c.looks = append(c.looks, sight)
		found, err := c.compare()
		if err != nil {
			return Finding{}, err
		}
		if c.isSure(found) {
			return c.finding(found)
		}
	}
}

// CheckResult is Check for what a run has returned: its rows, or else its answer. There is no second look at that.
func CheckResult(seen, answer string, rows *extract.Table) (Finding, error) {
	spec, result := Spec{Kind: Table}, Sight{At: time.Now(), Table: rows}
	if rows == nil {
		spec.Kind = Text
		for line := range strings.SplitSeq(answer, "\n") {
			result.Lines = append(result.Lines, view.Passage{Text: line})
		}
	}
	c, err := spec.newCheck(seen)
	if err != nil {
		return Finding{}, err
	}
	if (c.old.Columns == nil) != (result.Table == nil) {
		c.old = baseline{}
	}
	result.PlainLines = result.Lines
	c.comparer.once, c.looks = true, []Sight{result}
	found, err := c.compare()
	if err != nil {
		return Finding{}, err
	}
	return c.finding(found)
}

func (s Spec) newCheck(seen string) (*check, error) {
	reader, err := s.newReader()
	if err != nil {
		return nil, err
	}
	old, err := readBaseline(seen)
	return &check{Spec: s, comparer: comparer{reader: reader}, old: old}, err
}

func (c *check) compare() (change, error) {
	switch c.Kind {
	case Table:
		return c.comparer.compareTables(c.old, c.looks, c.Key)
	case Screenshot:
		return comparePictures(c.old, c.looks)
	}
	return c.comparer.compareLines(c.old, c.looks), nil
}

// isSure reports whether there have been enough looks.
func (c *check) isSure(found change) bool {
	switch {
	case !c.old.exists && found.kept.Varies:
		return len(c.looks) > 2
	case !c.old.exists:
		return len(c.looks) > 1
	case found.told == nil:
		return len(c.looks) > 1 || !c.old.isOfFirstRelease()
	case !c.old.Varies && !found.kept.Varies:
		return len(c.looks) > 1
	case c.Kind == Table:
		return len(c.looks) == maxTableLooks
	}
	return len(c.looks) == maxLooks
}

func (c *check) finding(found change) (Finding, error) {
	last, previous := c.looks[len(c.looks)-1], c.old.Value
	if !c.old.exists {
		found, previous = change{kept: found.kept}, last.value()
	}
	holds, unfit := c.holds(last, previous, found)
	f := Finding{Text: unchanged}
	switch {
	case !c.old.exists && holds && c.When != "":
		f.News, f.Text = true, fmt.Sprintf("At the first look, %s already holds.", c.When)
	case !c.old.exists:
		f.Text = "This first look is what the next is compared with."
	case found.told != nil:
		f = c.report(found, holds, unfit)
	case found.kept.Varies && c.hasComeToHold():
		f.News, f.Text = true, fmt.Sprintf("%s now holds: the value is %s.", c.When, last.value())
	}
	if !c.old.exists && last.Page != nil && last.Page.Password {
		f.Text += "\nThe page has a field for a password. If you mean what lies behind it, sign in with `errand login`."
	}
	if !c.old.exists && last.Paged {
		f.Text += "\nThe page's list has more rows than it shows at first. To watch them all, use --table."
	}
	if last.Cut {
		f.Text += "\nThe page goes on without end, and only its beginning is compared."
	}
	if found.kept.Varies && found.kept.Entries == nil && c.When == "" {
		f.Text += "\nAll of it differs from one load to the next, so no change can be told: give a rule with --when."
	}
	kept := found.kept
	kept.Format, kept.Outline, kept.Cut = baselineFormat, last.Page.outline(), last.Cut
	kept.Varies, kept.Rotates = kept.Varies || c.old.Varies, kept.Rotates || c.old.Rotates
	kept.ListName = last.ListName
	kept.Value, kept.Held = last.value(), holds
	seen, err := json.Marshal(kept)
	f.Seen = string(seen)
	return f, err
}

// hasComeToHold is true for a rule that holds at each look and did not at the last check. That is how a price that
// never stands still is told.
func (c *check) hasComeToHold() bool {
	fails := func(look Sight) bool {
		holds, err := c.holds(look, c.old.Value, change{})
		return err != nil || !holds
	}
	return c.When != "" && !c.old.Held && !c.old.isOfFirstRelease() && !slices.ContainsFunc(c.looks, fails)
}

// report words a change. unfit is set if the rule cannot be applied, as when a number has given way to words.
func (c *check) report(found change, holds bool, unfit error) Finding {
	if unfit != nil { // to be silent might hide just what is waited for
		holds, found.told = true, append([]string{fmt.Sprintf("It cannot be said whether %s holds.", c.When)}, found.told...)
	}
	told := found.told
	if len(told) > maxTold {
		told = append(told[:maxTold:maxTold], fmt.Sprintf("… and %d more", len(told)-maxTold))
		found.files = append(found.files, File{"changes.txt", []byte(strings.Join(found.told, "\n") + "\n")})
	}
	f := Finding{News: holds, Text: strings.Join(told, "\n"), Files: found.files}
	if !holds {
		f.Text = fmt.Sprintf("It has changed, but %s does not hold.\n%s", c.When, f.Text)
	}
	return f
}
