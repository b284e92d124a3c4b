package sitemap

import (
	"context"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"errand/internal/data/sense"
	"errand/internal/data/terms"
	"errand/internal/guard"
	"errand/internal/guard/site"
	"errand/internal/page/view"
	"errand/internal/skills/session"
)

// The budget of one exploration.
const (
	MaxVisits = 30
	maxTime   = 60 * time.Second
	maxDepth  = 3
)

// lead is a way that has not been tried.
type lead struct {
	route Route
	name  string
	depth int
	// adds is true for a control that begins a new record.
	adds bool
	// worth orders the leads.
	worth int
}

type explorer struct {
	*Visitor
	words terms.Set
	found Map
	leads []lead
	// tried has the addresses and the names of buttons that have been queued.
	tried map[string]bool
	// isClear is true while the open page has had no form brought up.
	isClear bool
	// see is shown each list while its page is open.
	see func(Place) error
}

// Explore maps a site from a page on. It goes first where the words of a task point, and shows each list to see.
func (v *Visitor) Explore(ctx context.Context, start string, words terms.Set, see func(Place) error) (Map, error) {
	x := &explorer{Visitor: v, words: words, see: see, tried: map[string]bool{start: true}}
	x.leads = []lead{{route: Route{Address: start}}}
	deadline := time.Now().Add(maxTime)
	for visits := 0; len(x.leads) > 0 && visits < MaxVisits && time.Now().Before(deadline); visits++ {
		slices.SortStableFunc(x.leads, func(a, b lead) int { return b.worth - a.worth })
		next := x.leads[0]
		x.leads = x.leads[1:]
		if err := x.visit(ctx, next); err != nil && (visits == 0 || isFatal(ctx, err)) {
			return x.found, err
		}
	}
	return x.found, nil
}

// isFatal is false for the failure of one page, and for the refusal to leave the site that a redirect brings.
func isFatal(ctx context.Context, err error) bool {
	return ctx.Err() != nil || session.EndsAll(ctx, err) && !session.IsRefusal(err)
}

func (x *explorer) visit(ctx context.Context, l lead) error {
	page, err := x.reach(ctx, l)
	if err != nil || page == nil || IsSignIn(page) {
		return err
	}
	movedOn := len(l.route.Clicks) > 0 && x.Before() != nil && page.URL != x.Before().URL
	if movedOn && !l.adds {
		if x.tried[page.URL] {
			return nil
		}
		l.route = Route{Address: page.URL}
		x.StandsAt(l.route)
	}
	x.tried[page.URL] = true
	place := Describe(page, l.name, l.route)
	if form := FormOn(page, x.Before()); form != nil && (l.adds || l.depth == 0) {
		place.Fields = form.Fields
	}
	isAsBefore := len(l.route.Clicks) > 0 && !l.adds && slices.ContainsFunc(x.found.Places, func(other Place) bool {
		return other.Route.Address == l.route.Address && slices.Equal(other.Columns, place.Columns)
	})
	if l.adds {
		place.Columns, place.Actions = nil, nil
	}
	if !isAsBefore && (place.Columns != nil || place.Fields != nil) {
		x.found.Add(place)
	}
	if !l.adds && l.depth < maxDepth {
		x.queue(page, l, place)
	}
	if isAsBefore || place.Columns == nil {
		return nil
	}
	return x.see(place)
}

// reach spares a load where the page that is open has the same navigation. The page is nil if a click shows nothing new.
func (x *explorer) reach(ctx context.Context, l lead) (*view.Page, error) {
	isClear := x.isClear
	x.isClear = !l.adds
	if !isClear || l.adds || len(l.route.Clicks) != 1 || x.Dialog() != nil {
		return x.Go(ctx, l.route)
	}
	before := x.Page()
	e := l.route.Clicks[0].on(before)
	if e == nil {
		return x.Go(ctx, l.route)
	}
	page, err := x.Click(ctx, e)
	switch {
	case err == nil && page.URL != before.URL:
		x.at, x.before = &Route{Address: page.URL}, before
		return page, nil
	case err == nil && slices.Equal(Describe(page, "", l.route).Columns, Describe(before, "", l.route).Columns):
		return nil, nil
	}
	return x.Go(ctx, l.route)
}

// Describe is the place that a page is, without its form.
func Describe(page *view.Page, name string, route Route) Place {
	place := Place{Name: name, Route: route}
	if title := titleOf(page); !sense.Holds(name, title) {
		place.Name = strings.Trim(name+": "+title, ": ")
	}
	list := RecordsOn(page)
	if list == nil {
		return place
	}
	for _, f := range list.Rows[0].Fields {
		if !f.IsControl {
			place.Columns = append(place.Columns, f.Name)
		}
	}
	for _, e := range list.Rows[0].Controls() {
		if e.Role == "button" && e.Name() != "" {
			place.Actions = append(place.Actions, e.Name())
		}
	}
	return place
}

// titleOf is a page's title without the name of its site.
func titleOf(page *view.Page) string {
	title := page.Title
	for _, mark := range []string{" - ", " | ", " – ", " — ", " · ", " ["} {
		title, _, _ = strings.Cut(title, mark)
	}
	if _, last, found := strings.Cut(title, " :: "); found {
		return last
	}
	return title
}

// RecordsOn returns a page's main list, unless that is only links or points of a text, or lays out a form. It may be nil.
func RecordsOn(page *view.Page) *view.List {
	list := page.ListOfAtLeast(1)
	if list == nil {
		return nil
	}
	isRecord := func(row *view.Row) bool {
		texts := slices.DeleteFunc(slices.Clone(row.Fields), func(f view.Field) bool { return f.IsControl || f.IsGroup || f.Text == "" })
		hasButton := slices.ContainsFunc(row.Controls(), func(e *view.Element) bool { return e.Role != "link" })
		return len(texts) > 1 || hasButton
	}
	laysOutForm := !slices.ContainsFunc(list.Rows, func(row *view.Row) bool {
		return !slices.ContainsFunc(row.Controls(), (*view.Element).IsEditable)
	})
	if laysOutForm || !slices.ContainsFunc(list.Rows, isRecord) {
		return nil
	}
	return list
}

// queue notes the ways on from a page.
func (x *explorer) queue(page *view.Page, from lead, here Place) {
	list := RecordsOn(page)
	for _, e := range page.Controls(true) {
		adds := Adds(page, e)
		if !adds && !LeadsOn(page, e) || list != nil && list.Holds(e) && list.Shape.IsTable && !adds && len(here.Columns) > 2 {
			continue
		}
		next := lead{route: from.route.Then(hopOf(e)), name: e.Caption(), depth: from.depth + 1, adds: adds}
		key := "button " + e.Name()
		switch address := addressOf(e); {
		case address != "" && !strings.Contains(e.Attr("href"), "#"), strings.Contains(address, "#/"):
			next.route, key = Route{Address: address}, address
		case adds:
			key += " at " + from.route.Address
			next.name = strings.Trim(here.Name+": "+e.Name(), ": ")
		}
		if x.tried[key] {
			continue
		}
		x.tried[key] = true
		next.worth = 4*min(2, x.words.Shared(terms.Of(next.name+" "+pathOf(addressOf(e))))) - 2*next.depth
		if adds && here.Columns != nil {
			next.worth += 2
		}
		x.leads = append(x.leads, next)
	}
}

func pathOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return path.Base(parsed.Path)
}

// staysHere is true for a control that does not lead off the site, to a file, or out of the session.
func staysHere(page *view.Page, e *view.Element) bool {
	address := addressOf(e)
	isFile := e.HasAttr("download") || !slices.Contains(pageEndings, path.Ext(pathOf(address)))
	if address != "" && (site.Of(address) != site.Of(page.URL) || isFile || guard.IsSignInAddress(address)) {
		return false
	}
	return !e.Disabled() && !e.IsField() && e.Name() != "" && !guard.SignsOut(e) && !guard.SignsIn(e) && !turnsList(page, e) &&
		e.Attr("target") == "" && !hasCommandIn(address)
}

// turnsList is true for a pager or a column's heading. A link in a heading cell that leads to another path is neither.
func turnsList(page *view.Page, e *view.Element) bool {
	withoutQuery := func(address string) string { before, _, _ := strings.Cut(address, "?"); return before }
	return e.ChoosesRows() && (addressOf(e) == "" || e.IsPageNumber() || withoutQuery(addressOf(e)) == withoutQuery(page.URL))
}

var pageEndings = []string{"", ".", ".html", ".htm", ".php", ".asp", ".aspx", ".jsp", ".cgi", ".do", ".pl"}

// hasCommandIn is true for an address with a word such as "delete" or "logout". Opening it may do that.
func hasCommandIn(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil {
		return true
	}
	return slices.ContainsFunc(sense.Commands(path.Base(parsed.Path)+" "+parsed.RawQuery), func(command string) bool {
		return command != "add" && command != "book" && !sense.Leads(command)
	})
}

// LeadsOn is true for a link, or a part of the navigation, that only shows something.
func LeadsOn(page *view.Page, e *view.Element) bool {
	setting := page.SettingOf(e)
	if !staysHere(page, e) || !guard.Click(setting).Harmless() || setting.Submits || e.LeadsHere() {
		return false
	}
	isAnchor := strings.Contains(addressOf(e), "#") && !strings.Contains(addressOf(e), "#/") && !strings.HasPrefix(e.Attr("href"), "#")
	if isAnchor || slices.Contains(sense.Commands(e.Name()), "edit") { // to open an editor may lock its page
		return false
	}
	if addressOf(e) == "" {
		return e.InNavigation() && !e.IsIcon() && e.IsShort() && !e.OpensMenu() && onlyShows(e.Name()) && !guard.Alters(setting)
	}
	// A link such as "Archive" may be a command, unless it stands in the navigation, where it is a folder.
	return !guard.Alters(setting) && (sense.Leads(e.Name()) || !sense.IsCommand(e.Name())) || e.InNavigation() && !sense.IsCommand(e.Name())
}

func onlyShows(label string) bool {
	return !slices.ContainsFunc(sense.Commands(label), func(command string) bool { return command != "open" })
}

// Adds is true for a control that brings up the form for a new record.
func Adds(page *view.Page, e *view.Element) bool {
	commands, setting := sense.Commands(e.Name()), page.SettingOf(e)
	hasOnlyAdd := len(commands) > 0 && !slices.ContainsFunc(commands, func(c string) bool { return c != "add" && c != "book" })
	endsForm := setting.Submits && setting.Posts && len(setting.Fields) > 0
	return hasOnlyAdd && commands[0] == "add" && e.IsShort() && staysHere(page, e) && !endsForm
}

// IsApplication is true for a page that leads to others. One that does not is all there is to see.
func IsApplication(page *view.Page) bool {
	const least = 3
	ways := slices.DeleteFunc(slices.Clone(page.Controls(true)), func(e *view.Element) bool {
		return !LeadsOn(page, e) || addressOf(e) == "" && e.Role == "tab" && SearchOn(page) == nil
	})
	return len(ways) >= least
}

// OfPage is the map of a site that is only one page: its list, its form, and no way on.
func OfPage(page *view.Page, route Route) Map {
	place := Describe(page, "", route)
	if form := FormOn(page, nil); form != nil {
		place.Fields = form.Fields
	}
	return Map{Places: []Place{place}}
}

// IsSignIn is true for a page that has nothing but a form for signing in.
func IsSignIn(page *view.Page) bool { return page.AsksForPassword() && guard.OnlySignsIn(page) }
