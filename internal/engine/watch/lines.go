package watch

import (
	"slices"
	"strings"

	"errand/internal/guard/secret"
	"errand/internal/page/view"
)

// lineEntries reads the passages that choose picks of each look.
func (c *comparer) lineEntries(looks []Sight, choose func(Sight) []view.Passage) [][]*entry {
	entries := make([][]*entry, len(looks))
	for i, look := range looks {
		for _, passage := range choose(look) {
			e := &entry{Cells: []string{passage.Text}, Since: look.At.Unix()}
			if passage.Times != nil {
				e.Times = map[int][]view.ExactTime{0: passage.Times}
			}
			if strings.TrimSpace(c.withoutIgnored(passage.Text)) != "" {
				entries[i] = append(entries[i], e)
			}
		}
	}
	return entries
}

func (c comparer) compareLines(old baseline, looks []Sight) change {
	cut := looks[len(looks)-1].Cut
	lines := func(s Sight) []view.Passage { return s.Lines }
	old.Entries = slices.DeleteFunc(old.copyEntries(), func(e *entry) bool { return strings.TrimSpace(c.withoutIgnored(e.text())) == "" })
	if !old.isOfFirstRelease() {
		return lineChange(c.differ(old, c.lineEntries(looks, lines), cut))
	}
	kept := c.differ(baseline{}, c.lineEntries(looks, lines), cut).kept
	c.upgrading = true
	d := c.differ(old, c.lineEntries(looks, func(s Sight) []view.Passage { return s.PlainLines }), false)
	d.kept = kept
	d.removed = slices.DeleteFunc(d.removed, func(old *entry) bool {
		i := slices.IndexFunc(d.added, func(now *entry) bool { return c.isUnmasked(old.text(), now.text()) })
		if i >= 0 {
			d.added = slices.Delete(d.added, i, i+1)
		}
		return i >= 0
	})
	return lineChange(d)
}

// isUnmasked is true for a line that has a word where version 0.1.0 kept a placeholder: that masked user names too.
func (c *comparer) isUnmasked(old, now string) bool {
	parts := secret.References.Split(old, -1)
	masked := pattern(c.tokens(parts[0], nil))
	for _, part := range parts[1:] {
		masked = slices.Concat(masked, pattern{{kind: anyPhrase}}, c.tokens(part, nil))
	}
	return len(parts) > 1 && masked.fits(c.tokens(now, nil), interval{})
}

func lineChange(d difference) change {
	c := change{kept: baseline{Entries: d.kept, Varies: d.varies, Rotates: d.rotates}}
	c.removed, c.added = describeLines(d.removed, d.added), describeLines(d.added, d.removed)
	for _, line := range c.removed {
		c.told = append(c.told, "- "+line)
	}
	for _, line := range c.added {
		c.told = append(c.told, "+ "+line)
	}
	return c
}

// describeLines gives the exact times of a line where one of the others reads the same without them.
func describeLines(lines, others []*entry) (texts []string) {
	isAmongOthers := map[string]bool{}
	for _, e := range others {
		isAmongOthers[e.text()] = true
	}
	for _, e := range lines {
		if isAmongOthers[e.text()] {
			texts = append(texts, e.exactly(0))
		} else {
			texts = append(texts, e.text())
		}
	}
	return texts
}
