package view

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Paging is what stands around a list's rows, and may tell of further ones or lead to them.
type Paging struct {
	list *List
	// controls are all outside the rows, in the document's order. gaps has the bytes of text between the last row and
	// each of those that come after it.
	controls []*Element
	gaps     map[*Element]int32
	// statements are the short parts of the page that have a number in them, and belong to the list, the nearest first.
	statements []*node
	// others are the page's other tables of data.
	others   []*node
	standing *Standing // read on first use
}

// Paging looks around the list.
func (l *List) Paging() *Paging {
	p := &Paging{list: l, gaps: map[*Element]int32{}}
	rows := map[*node]bool{}
	for _, row := range l.Rows {
		rows[row.node] = true
	}
	var numbers []*node
	gap, left := int32(0), len(rows)
	var collect func(*node)
	collect = func(n *node) {
		p.note(n)
		if n.element != nil && left == 0 && (len(rows) > 0 || n.box.Y >= l.holder.box.bottom()) {
			p.gaps[n.element] = gap
		}
		if n.isShownText() {
			gap += n.textSize
			if n.textSize <= maxStatement && withoutDigits(n.text) != n.text {
				numbers = append(numbers, n)
			}
		}
		for _, child := range n.children {
			if rows[child] {
				gap, left = 0, left-1
			} else if child.live {
				collect(child)
			}
		}
	}
	collect(&l.holder.doc.nodes[0])
	slices.SortStableFunc(numbers, func(a, b *node) int { return cmp.Compare(p.nearness(b), p.nearness(a)) })
	for _, text := range numbers {
		p.noteStatement(text)
	}
	return p
}

func (p *Paging) note(n *node) {
	if n.element != nil && !n.hasRows {
		p.controls = append(p.controls, n.element)
	}
	if n.isText() || !n.isGrid() || n.contains(p.list.holder) || p.list.holder.contains(n) || countRows(n) < 2 {
		return
	}
	if rows := gridRows(n); rows[0].isHeaderRow() && !n.box.overlaps(p.list.holder.box) {
		p.others = append(p.others, n)
	}
}

// maxStatements bounds those that are read, on a page that has very many numbers.
const maxStatements = 300

// noteStatement keeps the largest short part around a number, unless that is data or about something else.
func (p *Paging) noteStatement(text *node) {
	holder := text
	for holder.parent != nil && holder.parent.textSize <= maxStatement && !holder.parent.contains(p.list.holder) {
		holder = holder.parent
	}
	if holder.isText() && holder.parent.is("td", "th", "caption") {
		holder = holder.parent
	}
	isData := slices.ContainsFunc(p.others, func(other *node) bool { return other.contains(text) })
	if !isData && len(p.statements) < maxStatements && !slices.Contains(p.statements, holder) && p.owns(holder) {
		p.statements = append(p.statements, holder)
	}
}

// nearness is higher for a node that shares a smaller part of the page with the list.
func (p *Paging) nearness(n *node) int32 { return commonAncestor(n, p.list.holder).depth }

// owns is false for a node that stands beside the list, or belongs to another table.
func (p *Paging) owns(n *node) bool {
	own := p.list.holder.box
	return p.list.sharesColumnWith(n) && !slices.ContainsFunc(p.others, func(other *node) bool {
		if depth := commonAncestor(n, other).depth; depth != p.nearness(n) {
			return depth > p.nearness(n)
		}
		if n.box.Y >= own.Y {
			return other.box.Y >= own.bottom() && other.box.Y < n.box.Y
		}
		return other.box.Y < own.Y && (other.box.Y > n.box.Y || n.box.Y-other.box.bottom() < own.Y-n.box.bottom())
	})
}

// pageNumber is the number on a control that has nothing else, or zero.
func (e *Element) pageNumber() int {
	number, _ := strconv.Atoi(strings.Trim(visibleText(e.node), " []"))
	return max(number, 0)
}

// IsPageNumber is true for a control that shows only a number.
func (e *Element) IsPageNumber() bool { return e.pageNumber() > 0 }

// pageInField is the number in a field that may be for going to a page, or zero. A list must count up from one.
func (e *Element) pageInField() int {
	for i, option := range e.Options() {
		if option != strconv.Itoa(i+1) {
			return 0
		}
	}
	number, _ := strconv.Atoi(e.Value())
	return max(number, 0)
}

// PageList returns a dropdown of page numbers, or nil.
func (p *Paging) PageList() *Element {
	i := slices.IndexFunc(p.controls, func(e *Element) bool {
		if !e.IsSelect() || e.pageInField() == 0 || len(e.Options()) < 2 || !p.owns(e.place) {
			return false
		}
		gap, follows := p.gaps[e]
		return pageWord.MatchString(e.Name()+" "+e.Attr("name")) || follows && gap < maxHint/2
	})
	if i < 0 {
		return nil
	}
	return p.controls[i]
}

// numberedStanding reads a pager's numbers. The highest that it shows is one that the list must reach.
func (p *Paging) numberedStanding() (s Standing) {
	if list := p.PageList(); list != nil {
		return Standing{Page: list.pageInField(), Pages: Claim{Count: len(list.Options()), Words: "the list of pages"}}
	}
	next := p.nextNumber()
	if next == nil {
		if before := p.numberAfterCurrent(-1); before != nil {
			s.Page = before.pageNumber() + 1
			s.Pages = Claim{Count: s.Page, Words: "the pager's numbers"}
		}
		return s
	}
	highest := 0
	for _, e := range p.controls {
		if commonAncestor(e.place, next.place).depth >= next.place.depth-2 && e.pageNumber() < next.pageNumber()+maxPagerReach {
			highest = max(highest, e.pageNumber())
		}
	}
	return Standing{Page: next.pageNumber() - 1, Pages: Claim{Count: highest, Words: "the pager's numbers"}}
}

// maxPagerReach is how far beyond the next page a number still counts as the pager's, and not as a size of page.
const maxPagerReach = 8

// Numbered returns the control for a page of a number in a run of such controls, or nil.
func (p *Paging) Numbered(page int) *Element {
	for i, e := range p.controls {
		if e.pageNumber() != page || e.isOff() || !p.owns(e.place) {
			continue
		}
		if i > 0 && page > 1 && p.controls[i-1].pageNumber() == page-1 || page == 1 && p.standsAmongNumbers(e) {
			return e
		}
	}
	return nil
}

func (p *Paging) standsAmongNumbers(e *Element) bool {
	group := e.place.closest(func(n *node) bool { return n.textSize > e.place.textSize })
	return group != nil && group.textSize < maxStatement && !group.contains(p.list.holder)
}

// Lead is a control that may bring further rows, though no word or sign that errand knows says so.
type Lead struct {
	*Element
	// Kind is the same for it on each page of the list.
	Kind string
	// Hinted is true if its markup or its place is that of a pager.
	Hinted bool
	// InPager is true if that is its place, and not only an arrow or a name.
	InPager bool

	weight int
}

// nearList is the most bytes of text between a list and a control that may be its pager.
const nearList = 150

var (
	// These are words of code, which is English whatever the page's language.
	onwardMark   = regexp.MustCompile(`(?i)next|more|forward|(chevron|arrow|angle|caret)[-_ ]?(right|down)`)
	backwardMark = regexp.MustCompile(`(?i)prev|first|last|back\b|(chevron|arrow|angle|caret)[-_ ]?left`)
	pagerMark    = regexp.MustCompile(`(?i)pagin|pager|paging|pagenav`)
)

// Leads lists the controls that are worth a try, the likeliest first. Otherwise the earlier comes first: the way back
// does nothing on a first page, and the way to the last comes after the way on.
func (p *Paging) Leads() (leads []Lead) {
	kinds := map[string]int{}
	for i, e := range slices.Backward(p.controls) {
		gap, follows := p.gaps[e]
		isNear, isPager := follows && gap <= nearList, p.standsInPager(e)
		isNear = isNear && !p.isOfSite(e)
		if !isNear && !isPager || !e.mayTurn() || !p.owns(e.place) {
			continue
		}
		name := withoutDigits(e.Name())
		kinds[name]++ // arrows without names are told apart by their order
		if lead := p.weigh(i, isPager); !e.isOff() && lead.weight >= 0 {
			lead.Kind = name + "\x00" + strconv.Itoa(kinds[name])
			leads = append(leads, lead)
		}
	}
	slices.Reverse(leads)
	slices.SortStableFunc(leads, func(a, b Lead) int { return cmp.Compare(b.weight, a.weight) })
	return leads
}

// isOfSite is true for a control in the page's foot or head, or outside its main part.
func (p *Paging) isOfSite(e *Element) bool {
	frame := e.place.closest(func(n *node) bool { return n.is("footer", "header") || n.ariaRole() == "contentinfo" })
	isOfList := frame != nil && frame.parent.contains(p.list.holder) && frame.parent.closest(func(n *node) bool { return n.is("main", "section", "article") }) != nil
	return frame != nil && !isOfList && frame.parent.depth < p.list.holder.depth-2 || !p.list.surroundings().contains(e.place)
}

// Links lists those around the list that are not the site's own, with whether each comes right after it.
func (p *Paging) Links() iter.Seq2[*Element, bool] {
	return func(yield func(*Element, bool) bool) {
		for _, e := range p.controls {
			gap, follows := p.gaps[e]
			isOwn := e.node.webLink() != "" && !e.isOff() && !p.isOfSite(e) && p.owns(e.place)
			if isOwn && !yield(e, follows && gap <= nearList) {
				return
			}
		}
	}
}

// standsInPager is true in a small part of the page that says where the list stands, or is called a pager.
func (p *Paging) standsInPager(e *Element) bool {
	return e.place.closest(func(n *node) bool {
		if n.textSize > maxRowText || n.contains(p.list.holder) {
			return false
		}
		return pagerMark.MatchString(n.attr("class")+n.attr("id")+n.attr("aria-label")) || slices.Contains(p.statements, n) && p.saysPlace(n)
	}) != nil
}

func (p *Paging) saysPlace(n *node) bool {
	s := readStanding(strings.Split(statementOf(n), "\x00"), screen{rows: len(p.list.Rows)})
	return s.To+s.Page+s.Rows.Count > 0
}

// mayTurn is false for a control that is known to do something else.
func (e *Element) mayTurn() bool {
	isKnown := e.fitFor(PreviousPage)+e.fitFor(FirstPage)+e.fitFor(NextPage)+e.fitFor(LoadMore)+e.pageNumber() > 0
	isPlain := slices.Contains([]string{"button", roleLink, roleClickable}, e.Role) && !e.isContainer() && !e.OpensMenu()
	leaves := e.HasAttr("download") || e.Attr("target") == "_blank"
	return isPlain && !isKnown && !leaves && !e.HasAttr("aria-pressed") && e.node.tag != "summary"
}

// weigh gives a control a weight below zero if it leads back.
func (p *Paging) weigh(index int, isPager bool) Lead {
	e := p.controls[index]
	marks := e.Attr("class") + " " + e.Attr("id") + " " + e.Attr("name") + " " + e.node.parent.attr("class") + " " + iconName(e.node)
	isOnward := onwardMark.MatchString(marks) || strings.ContainsAny(e.Name(), "›»→❯▶>…") || e.Name() == "..."
	lead := Lead{Element: e, Hinted: isPager || isOnward, InPager: isPager}
	if !isOnward && (backwardMark.MatchString(marks) || strings.ContainsAny(e.Name(), "‹«←❮◀<")) {
		lead.weight = -1
		return lead
	}
	for _, later := range p.controls[index+1:] { // the way on comes after a pager's numbers
		if later.pageNumber() > 0 && commonAncestor(later.place, e.place).depth >= e.place.depth-2 {
			lead.weight = -1
			return lead
		}
	}
	if isOnward {
		lead.weight += 2
	}
	if isPager {
		lead.weight++
	}
	return lead
}

// NextAddress is the one that the document's head gives for its next page, or empty.
func (p *Paging) NextAddress() string {
	link := p.list.holder.doc.nodes[0].find(func(n *node) bool { return n.tag == "link" && n.attr("rel") == "next" })
	if link == nil || link.doc.owner() != nil {
		return ""
	}
	return link.link()
}

// Complaints lists the short texts in the list's part of the page that are marked or drawn as errors, or announced.
func (p *Paging) Complaints() (messages []Message) {
	for n := range p.list.surroundings().all() {
		if !n.isShownText() || !hasWord(n.text) || n.isValueOfRecord() {
			continue
		}
		holder, message := p.list.page.messageAround(n)
		if holder != nil && (message.Marked || message.Announced || message.Red) && p.list.sharesColumnWith(n) {
			messages = append(messages, message)
		}
	}
	return messages
}

// ComparePlace orders lists from the top of the page down.
func (l *List) ComparePlace(other *List) int {
	common := commonAncestor(l.holder, other.holder)
	branchTo := func(list *List) int {
		return slices.IndexFunc(common.children, func(child *node) bool { return child.contains(list.holder) })
	}
	return cmp.Compare(branchTo(l), branchTo(other))
}
