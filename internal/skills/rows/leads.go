package rows

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/guard/request"
	"errand/internal/page/view"
)

// learnedPager is what a walk has found out about its list's pager.
type learnedPager struct {
	// isKnown is true once a control has been the way on that would be there for every page. A page's number is none.
	isKnown bool
	// kind is that of the lead which has brought rows, and extends is true if it has added them to the others.
	kind    string
	extends bool
	// useless holds the kinds of those that have not.
	useless map[string]bool
	// heldBack names one that stands in a pager, and whose request was not let through.
	heldBack string
	// hasTurned is true while the list is not on the page where the walk began.
	hasTurned bool
	// isWary is true once the list has lost rows between two looks.
	isWary bool
}

// learnedLead returns the control of the kind that has brought rows before, or nil.
func (w *Walk) learnedLead() *view.Element {
	if w.pager.kind == "" {
		return nil
	}
	leads := w.around().Leads()
	if i := slices.IndexFunc(leads, func(lead view.Lead) bool { return lead.Kind == w.pager.kind }); i >= 0 && w.leadsOn(leads[i].Element) {
		return leads[i].Element
	}
	return nil
}

// leadsOn is false for a link that goes back by its address, or further than another.
func (w *Walk) leadsOn(e *view.Element) bool {
	var others []string
	for link := range w.around().Links() {
		others = append(others, link.Link())
	}
	return guard.IsNearestOnward(w.URL(), e.Link(), others)
}

// attempt is a way that is worth a try.
type attempt struct {
	way
	kind            string
	hinted, inPager bool
}

// The kinds of lead that are known by what they are, and not by their names.
const (
	pageList     = "list"
	pageNumber   = "number"
	countingLink = "address"
)

// nextAttempt returns the likeliest way that has not been found useless, or nil.
func (w *Walk) nextAttempt() *attempt {
	around, saysMore, useless := w.around(), w.tally.saysMore(), w.pager.useless
	page := strconv.Itoa(w.pages + 1)
	if list := around.PageList(); list != nil && slices.Contains(list.Options(), page) && !useless[pageList] {
		return &attempt{way: way{control: list, choice: page}, kind: pageList, hinted: true}
	}
	number := around.Numbered(w.pages + 1)
	if number != nil && w.StartsFirst && !useless[pageNumber] && w.isWorthTrying(number) {
		return &attempt{way: way{control: number}, kind: pageNumber, hinted: true}
	}
	if !saysMore && (w.pager.isKnown || around.HasEnded()) || w.tally.isComplete() {
		return nil
	}
	for _, lead := range around.Leads() {
		isLikely := lead.Hinted || saysMore || w.tally.page == 0
		if isLikely && !useless[lead.Kind] && w.isWorthTrying(lead.Element) {
			return &attempt{way: way{control: lead.Element}, kind: lead.Kind, hinted: lead.Hinted, inPager: lead.InPager}
		}
	}
	// The address outweighs an arrow or a word: a blog's older posts are its previous ones.
	for link, isNear := range around.Links() {
		isNextPage := guard.CountsOn(w.URL(), link.Link()) && (isNear || namesPlace(link.Link()))
		if isNextPage && !useless[countingLink] && w.isWorthTrying(link) {
			return &attempt{way: way{control: link}, kind: countingLink}
		}
	}
	return nil
}

// namesPlace is true for an address that gives a place in a list by such a word as page or offset.
func namesPlace(address string) bool {
	return request.Parse(http.MethodGet, address, "", "").PlacesRows() || strings.Contains(address, "/page/")
}

// isWorthTrying is false for a control whose label, form or address says that it is for something else.
func (w *Walk) isWorthTrying(e *view.Element) bool {
	setting := w.Page().SettingOf(e)
	isCommand := slices.ContainsFunc(sense.Commands(e.Name()), func(command string) bool {
		return !slices.Contains([]string{"next", "go", "back", "open"}, command)
	})
	if isCommand || guard.Alters(setting) || guard.SignsOut(e) {
		return false
	}
	if effect := guard.Click(setting); !effect.Harmless() && !guard.IsJudgedByRequest(setting) {
		return false
	}
	isBlank := func(field *view.Element) bool { return field.IsEditable() && field.Value() == "" }
	if setting.Submits && slices.ContainsFunc(setting.Fields, isBlank) {
		return w.tally.saysMore()
	}
	href := e.Attr("href")
	isScripted := href == "" || href == "#" || strings.HasPrefix(href, "javascript:")
	return isScripted || guard.MayBeOtherPage(w.URL(), e.Link()) && w.leadsOn(e)
}
