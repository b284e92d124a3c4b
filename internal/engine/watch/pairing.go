package watch

import (
	"cmp"
	"slices"
	"strings"
)

// pairing finds, for the entries of a later look, their twins in an earlier one. Their order does not count, but
// their number does.
type pairing struct {
	*comparer
	earlier, later []*entry
	// twins has each paired entry of either side.
	twins map[*entry]*entry
}

func (c *comparer) newPairing(earlier, later []*entry) *pairing {
	return &pairing{comparer: c, earlier: earlier, later: later, twins: map[*entry]*entry{}}
}

func (p *pairing) join(a, b *entry) { p.twins[a], p.twins[b] = b, a }

func (p *pairing) unpaired(entries []*entry) []*entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e *entry) bool { return p.twins[e] != nil })
}

// pairByKey pairs the entries that have the same key.
func (p *pairing) pairByKey(key func(*entry) string) {
	waiting := map[string][]*entry{}
	for _, e := range p.unpaired(p.earlier) {
		waiting[key(e)] = append(waiting[key(e)], e)
	}
	for _, e := range p.unpaired(p.later) {
		if k := key(e); len(waiting[k]) > 0 {
			p.join(waiting[k][0], e)
			waiting[k] = waiting[k][1:]
		}
	}
}

// pairSame pairs the entries that say the same, but for noise.
func (p *pairing) pairSame() {
	p.pairByKey((*entry).spelling)
	// A wildcard may fit several entries, so it chooses last, and first among those that are known to vary.
	p.pairFitting(func(_, now *entry) bool { return !now.Varied })
	p.pairFitting(func(old, _ *entry) bool { return old.Varied })
	p.pairFitting(func(_, now *entry) bool { return now.Varied })
}

// maxTries bounds the entries that one is compared with, so that the time grows only with their number.
const maxTries = 200

func (p *pairing) pairFitting(mayPair func(old, now *entry) bool) {
	earlier, later := p.unpaired(p.earlier), p.unpaired(p.later)
	if len(earlier) == 0 || len(later) == 0 {
		return
	}
	index := p.indexWords(earlier)
	for _, now := range later {
		rarest := slices.MinFunc(append(p.neededWords(now), anyEntry), func(a, b string) int { return len(index[a]) - len(index[b]) })
		places := index[rarest]
		for len(places) > 0 && p.twins[earlier[places[0]]] != nil {
			places = places[1:]
		}
		index[rarest] = places
		tries := 0
		for _, place := range places {
			old := earlier[place]
			if p.twins[old] != nil {
				continue
			}
			if mayPair(old, now) && p.fits(old, now) {
				p.join(old, now)
				break
			}
			if tries++; tries == maxTries {
				break
			}
		}
	}
}

// anyEntry is the word under which an index lists all entries.
const anyEntry = ""

// indexWords gives for each word the places of the entries that have it, in rising order.
func (c *comparer) indexWords(entries []*entry) map[string][]int {
	index := map[string][]int{}
	for place, e := range entries {
		for _, word := range append(c.words(e), anyEntry) {
			if places := index[word]; len(places) == 0 || places[len(places)-1] != place {
				index[word] = append(places, place)
			}
		}
	}
	return index
}

const (
	// An entry is compared with those that have one of its rarestWords, and of each word's only with the nearest.
	rarestWords  = 3
	nearestPeers = 4
)

// pairSimilar pairs entries that differ in a part: the most alike first, and among those the nearest.
func (p *pairing) pairSimilar() {
	earlier, later := p.unpaired(p.earlier), p.unpaired(p.later)
	if len(earlier) == 0 || len(later) == 0 {
		return
	}
	type match struct{ old, now, shared, distance int }
	var matches []match
	index := p.indexWords(earlier)
	for now, e := range later {
		words := slices.DeleteFunc(p.words(e), func(word string) bool { return index[word] == nil })
		slices.SortStableFunc(words, func(a, b string) int { return len(index[a]) - len(index[b]) })
		var peers []int
		for _, word := range append(words[:min(len(words), rarestWords)], anyEntry) {
			at, _ := slices.BinarySearch(index[word], now)
			peers = append(peers, index[word][max(0, at-nearestPeers):min(at+nearestPeers, len(index[word]))]...)
		}
		slices.Sort(peers)
		for _, old := range slices.Compact(peers) {
			if shared := p.likeness(earlier[old], e); shared > 0 {
				matches = append(matches, match{old, now, shared, max(old-now, now-old)})
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Or(b.shared-a.shared, a.distance-b.distance) })
	for _, m := range matches {
		if old, now := earlier[m.old], later[m.now]; p.twins[old] == nil && p.twins[now] == nil {
			p.join(old, now)
		}
	}
}

// likeness counts the words that two entries share. It is zero unless that is half of them, or they begin or end
// alike.
func (c *comparer) likeness(a, b *entry) (shared int) {
	these, those := c.words(a), c.words(b)
	left := map[string]int{}
	for _, word := range these {
		left[word]++
	}
	for _, word := range those {
		if left[word]--; left[word] >= 0 {
			shared++
		}
	}
	if shared == 0 || 2*shared >= max(len(these), len(those)) || these[0] == those[0] || these[len(these)-1] == those[len(those)-1] {
		return shared
	}
	return 0
}

// agreement is what several looks, moments apart, have in common.
type agreement struct {
	// steady are the entries of the last look that all have, with wildcards where they differ.
	steady []*entry
	// passing are those that some look lacks, such as an advert.
	passing []*entry
}

func (c *comparer) agree(looks [][]*entry) agreement {
	a := agreement{steady: looks[len(looks)-1]}
	for _, look := range looks[:len(looks)-1] {
		p := c.newPairing(look, a.steady)
		p.pairSame()
		differing := p.unpaired(a.steady)
		p.pairSimilar()
		wider := map[*entry]*entry{}
		for _, e := range differing {
			if p.twins[e] != nil {
				wider[e] = c.widen(e, p.twins[e])
			}
		}
		a.passing = slices.Concat(a.passing, p.unpaired(look), p.unpaired(a.steady))
		var steady []*entry
		for _, e := range a.steady {
			if p.twins[e] != nil {
				steady = append(steady, cmp.Or(wider[e], e))
			}
		}
		a.steady = steady
	}
	return a
}

// difference is how the entries on which new looks agree differ from the old ones.
type difference struct {
	removed, added []*entry
	// kept are the entries to compare the next look with.
	kept []*entry
	// varies is true if the looks differ among themselves, and rotates if they do in whole entries.
	varies, rotates bool
}

// differ compares the looks with a baseline. cut is true if the looks have not reached the end of the page.
func (c *comparer) differ(old baseline, looks [][]*entry, cut bool) difference {
	now := c.agree(looks)
	p := c.newPairing(old.Entries, now.steady)
	p.pairSame()
	d := difference{rotates: len(now.passing) > 0}
	for _, e := range now.steady {
		d.kept, d.varies = append(d.kept, toKeep(p.twins[e], e)), d.varies || e.Varied
	}
	d.varies = d.varies || d.rotates
	d.added = p.unpaired(p.untilLastPair(now.steady, old.Cut))

	// An entry that some look still has is not gone. It stays, or it would be news when all looks next have it.
	lacking := c.newPairing(p.unpaired(p.untilLastPair(old.Entries, cut)), now.passing)
	lacking.pairSame()
	for _, e := range lacking.earlier {
		if lacking.twins[e] != nil {
			d.kept = append(d.kept, e)
		}
	}
	d.removed = lacking.unpaired(lacking.earlier)

	// Two adverts may have words in common, and so pass for one entry at one check and not at another.
	changed := c.newPairing(d.removed, d.added)
	changed.pairSimilar()
	d.removed = slices.DeleteFunc(d.removed, func(e *entry) bool { return e.Varied && d.rotates && changed.twins[e] == nil })
	d.added = slices.DeleteFunc(d.added, func(e *entry) bool {
		wasLeftOut := c.upgrading && e.Varied && old.Columns == nil // 0.1.0 kept no line that varied
		return changed.twins[e] == nil && (wasLeftOut || old.Rotates && c.isMostlyNoise(e))
	})
	return d
}

// toKeep chooses between an entry and its old twin, which may be nil. Where the looks differ the old text stays, so
// that a value which changed between two looks is told once it has come to rest.
func toKeep(old, now *entry) *entry {
	if old == nil || !now.Varied && old.spelling() != now.spelling() {
		return now
	}
	kept := *old
	kept.Varied = old.Varied || now.Varied
	return &kept
}

// untilLastPair leaves out of a list that was cut the entries at its end, which the other side may just not have
// reached.
func (p *pairing) untilLastPair(entries []*entry, otherIsCut bool) []*entry {
	for end := len(entries); otherIsCut && end > 0; end-- {
		if p.twins[entries[end-1]] != nil {
			return entries[:end]
		}
	}
	return entries
}

// isMostlyNoise is true if at least half of an entry's words vary, and not only its numbers and codes.
func (c *comparer) isMostlyNoise(e *entry) bool {
	isProse := func(word string) bool { return !strings.ContainsAny(word, "0123456789") }
	steady, all := c.words(e), c.words(&entry{Cells: e.Cells})
	count := func(words []string) int {
		return len(slices.DeleteFunc(words, func(w string) bool { return !isProse(w) }))
	}
	return e.Varied && 2*count(steady) <= count(all)
}
