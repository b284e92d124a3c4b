package sitemap

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/data/terms"
	"errand/internal/page/view"
)

// lead is a way that has not been tried.
type lead struct {
	route Route
	name  string
	depth int
	// adds is true for a control that begins a new record.
	adds bool
	// worth is how likely it seemed when it was found.
	worth int
}

// leastPromise ends an exploration that has only more of the same left.
const leastPromise = -12

var numbers = regexp.MustCompile(`\d+`)

// shape is the same for the addresses of two records, or of two filters of one list.
func (l lead) shape() string {
	address, err := url.Parse(l.route.Address)
	if err != nil || l.route.Clicks != nil {
		return l.route.String()
	}
	return numbers.ReplaceAllString(address.Path, "0") + "#" + numbers.ReplaceAllString(address.Fragment, "0")
}

// section is the folder of its address.
func (l lead) section() string { return path.Dir(strings.TrimRight(l.shape(), "/#")) }

// promise is a lead's worth, less for one that is like those that have been tried.
func (x *explorer) promise(l lead) int {
	if l.adds {
		return l.worth
	}
	promise := l.worth - 3*x.shapes[l.shape()]
	if l.section() != "/" {
		promise -= 2 * x.barren[l.section()]
	}
	return promise
}

func (x *explorer) next() lead {
	slices.SortStableFunc(x.leads, func(a, b lead) int { return x.promise(b) - x.promise(a) })
	next := x.leads[0]
	x.leads = x.leads[1:]
	return next
}

// note counts a visit, which has added some places to the map. A site may have all its lists at one address, so a list
// of a new kind does not count against that.
func (x *explorer) note(l lead, added []Place) {
	earlier := x.found.Places[:len(x.found.Places)-len(added)]
	isNew := func(place Place) bool {
		isKnown := slices.ContainsFunc(earlier, func(other Place) bool { return slices.Equal(other.Columns, place.Columns) })
		return place.Fields != nil || place.IsTable && !isKnown
	}
	if !slices.ContainsFunc(added, isNew) {
		x.shapes[l.shape()]++
		x.barren[l.section()]++
	}
}

// queue notes the ways on from a page.
func (x *explorer) queue(page *view.Page, from lead, here Place) {
	list := RecordsOn(page)
	for _, e := range page.Controls(true) {
		adds := Adds(page, e)
		if !adds && !LeadsOn(page, e) {
			continue
		}
		isInTable := list != nil && list.Holds(e) && list.Shape.IsTable && len(here.Columns) > 2
		if !adds && !isInTable {
			x.queueList(addressOf(e), from)
		}
		if adds || !isInTable {
			x.queueControl(page, e, from, here)
		}
	}
	for _, link := range page.FoldedLinks() {
		if onlyLeadsOn(page, link) {
			x.offer(link.Address, lead{route: Route{Address: link.Address}, name: link.Name, depth: from.depth + 1})
		}
	}
}

func (x *explorer) queueControl(page *view.Page, e *view.Element, from lead, here Place) {
	next := lead{route: from.route.Then(hopOf(e)), name: e.Caption(), depth: from.depth + 1, adds: Adds(page, e)}
	key, address := "button "+e.Name(), addressOf(e)
	switch {
	case address != "" && !strings.Contains(e.Attr("href"), "#"), strings.Contains(address, "#/"):
		next.route, key = Route{Address: address}, address
	case next.adds:
		key += " at " + from.route.Address
	}
	isUnderList := here.Columns != nil && strings.HasPrefix(address, withoutQuery(page.URL))
	if next.adds && (next.route.Clicks != nil || isUnderList && from.depth > 0) {
		next.name = strings.Trim(here.Name+": "+e.Name(), ": ")
	}
	switch {
	case next.adds && here.Columns != nil:
		next.worth = 3
	case !next.adds && e.InNavigation() && !isUnderList:
		next.worth = 1
	}
	x.offer(key, next)
}

// queueList guesses the address of a whole list from that of one of its records, or of one of its filters.
func (x *explorer) queueList(address string, from lead) {
	parsed, err := url.Parse(address)
	if err != nil || address == "" || parsed.Fragment != "" || path.Ext(parsed.Path) != "" {
		return
	}
	folder, last := path.Split(parsed.Path)
	switch {
	case last != "" && numbers.FindString(last) == last:
		parsed.Path = strings.TrimSuffix(folder, "/")
	case parsed.RawQuery == "":
		return
	}
	parsed.RawQuery = ""
	if name := path.Base(parsed.Path); len(terms.Of(name)) > 0 && !sense.HasDigit(name) && !hasCommandIn(parsed.String()) {
		x.offer(parsed.String(), lead{route: Route{Address: parsed.String()}, name: name, depth: from.depth, worth: -1})
	}
}

func (x *explorer) offer(key string, l lead) {
	if !x.tried[key] {
		x.tried[key] = true
		l.worth += 4*min(2, x.words.Shared(terms.Of(l.name+" "+pathOf(key)))) - 2*l.depth
		x.leads = append(x.leads, l)
	}
}
