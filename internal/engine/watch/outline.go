package watch

import (
	"fmt"
	"hash/crc32"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/page/view"
)

// Page is the whole page of a look. It shows whether the look has found what is watched, or something in its place.
type Page struct {
	Title, URL string
	Lines      []view.Passage
	// Unwatched says which of the lines lie outside the watch's target. It is nil if there is none.
	Unwatched []bool
	// EmptyHolders is as for view.Page.
	EmptyHolders []string
	// Password and Captcha are true if it asks for one.
	Password, Captcha bool
	// Faults are what went wrong while it loaded.
	Faults []Fault
}

// Fault is a request of a page that has failed, or a sign to wait that has not gone.
type Fault struct {
	// Name is the same for the same fault on another load.
	Name string
	Err  error
	// Grave is false for a fault that many pages have as a matter of course, such as a request that is refused.
	Grave bool
}

// Mismatch is the failure of a look that has found something else than the last did. If the site has really changed
// so, the watch has to begin anew.
type Mismatch struct{ reason string }

func (m Mismatch) Error() string { return m.reason }

// outline is what is kept of a Page. Its JSON is a stored format.
type outline struct {
	// Name is a checksum of the title and the path. It is zero in the outline of what version 0.1.0 has kept.
	Name     uint32        `json:"name"`
	Lines    []outlineLine `json:"lines"`
	Password bool          `json:"password,omitempty"`
	Captcha  bool          `json:"captcha,omitempty"`
	// Faults are the checksums of those that the page has even when it is whole.
	Faults []uint32 `json:"faults,omitempty"`
}

// outlineLine has the checksums of a line's text, of its holder, and of its place, which is the holder and the tag.
type outlineLine struct {
	Text      uint32 `json:"t"`
	Holder    uint32 `json:"h"`
	Place     uint32 `json:"p"`
	Aside     bool   `json:"aside,omitempty"`
	Heading   bool   `json:"heading,omitempty"`
	Alert     bool   `json:"alert,omitempty"`
	Unwatched bool   `json:"unwatched,omitempty"`
}

// checksum leaves out digits, so that a line with another count or time is still the same line.
func checksum(text string) uint32 {
	return crc32.ChecksumIEEE([]byte(strings.Join(strings.FieldsFunc(text, unicode.IsDigit), "")))
}

func (p *Page) outline() *outline {
	if p == nil {
		return nil
	}
	name := p.Title
	if address, err := url.Parse(p.URL); err == nil {
		name += " " + address.Host + address.Path
	}
	o := &outline{Name: checksum(name), Password: p.Password, Captcha: p.Captcha}
	for _, fault := range p.Faults {
		o.Faults = append(o.Faults, checksum(fault.Name))
	}
	for i, line := range p.Lines {
		unwatched := line.Aside
		if p.Unwatched != nil {
			unwatched = p.Unwatched[i]
		}
		o.Lines = append(o.Lines, outlineLine{
			Text: checksum(line.Text), Holder: checksum(line.Holder), Place: checksum(line.Holder + line.Tag),
			Aside: line.Aside, Heading: line.Heading, Alert: line.Alert, Unwatched: unwatched,
		})
	}
	return o
}

func outlineOfLines(lines []string) *outline {
	o := &outline{}
	for _, line := range lines {
		o.Lines = append(o.Lines, outlineLine{Text: checksum(line)})
	}
	return o
}

// turnover is what has become of some of a page's lines.
type turnover struct {
	// had counts the old lines. Of those, gone ones are no longer on the page, and for lost ones neither is their place.
	had, gone, lost int
	// headings counts those among the old lines that are still there.
	headings int
	// came are the new lines.
	came []view.Passage
	// holderStays is true if the holder of a line that is gone is still there, with no rows or as a table.
	holderStays bool
	// hadAlert is true if one of the lines that are gone was in a region for urgent messages.
	hadAlert bool
}

func (o *outline) turnover(page *Page, counts func(outlineLine) bool) (t turnover) {
	now := page.outline()
	texts, places, holders, oldTexts := map[uint32]bool{}, map[uint32]bool{}, map[uint32]bool{}, map[uint32]bool{}
	for _, line := range now.Lines {
		texts[line.Text], places[line.Place] = true, true
	}
	for _, holder := range page.EmptyHolders {
		holders[checksum(holder)] = true
	}
	for _, line := range o.Lines {
		if oldTexts[line.Text] = true; !counts(line) {
			continue
		}
		switch t.had++; {
		case !texts[line.Text]:
			t.gone, t.holderStays = t.gone+1, t.holderStays || holders[line.Holder]
			t.hadAlert = t.hadAlert || line.Alert
			if !places[line.Place] {
				t.lost++
			}
		case line.Heading:
			t.headings++
		}
	}
	for i, line := range now.Lines {
		if counts(line) && !oldTexts[line.Text] {
			t.came = append(t.came, page.Lines[i])
		}
	}
	return t
}

const (
	// A message, such as one about an outage, has at most so many lines and bytes.
	maxMessageLines = 6
	maxMessageSize  = 600
	// fewestRows is the fewest lines whose loss is that of a list, and not a change of a text.
	fewestRows = 3
)

func (t turnover) message() string {
	var texts []string
	for _, line := range t.came {
		texts = append(texts, line.Text)
	}
	return strings.Join(texts, " ")
}

// isMessage is true if the new lines are no more than a message.
func (t turnover) isMessage() bool {
	return len(t.came) <= maxMessageLines && len(t.message()) <= maxMessageSize
}

// isMost is true if so many are at least half of the old lines, but for the headings that stay.
func (t turnover) isMost(lines int) bool { return lines > 0 && 2*lines >= t.had-t.headings }

// isPlaceholderFilled is true where a few lines, such as "Coming soon", have given way to much more.
func (t turnover) isPlaceholderFilled() bool {
	return t.had <= fewestRows && len(t.came) > 2*maxMessageLines
}

var (
	emptiness = vocabulary.Regexp(`(?i)<emptiness>`)
	trouble   = vocabulary.Regexp(`(?i)<trouble>`)
)

// isError is true for a message that the markup calls an error, or else whose words hint at one. A text that has only
// changed where it stands is none: "Sold out" may be drawn like an error, and a page may be about outages.
func (t turnover) isError() bool {
	marked := slices.ContainsFunc(t.came, func(line view.Passage) bool { return line.Error })
	urgent := slices.ContainsFunc(t.came, func(line view.Passage) bool { return line.Alert })
	hinted := trouble.MatchString(t.message())
	if urgent && !t.hadAlert && (marked || hinted || !emptiness.MatchString(t.message())) {
		return true
	}
	standsForSeveral := t.gone > 1 && len(t.came) == 1
	return (t.lost > 0 || standsForSeveral) && (marked || hinted)
}

// isEmptiedList is true if nothing or a message has come for the rows, and that is not in the place of their list or
// says that there are none.
func (t turnover) isEmptiedList() bool {
	return t.isMessage() && !t.isError() && (t.came == nil || t.holderStays || emptiness.MatchString(t.message()))
}

func (t turnover) mismatch(reason string) error {
	if t.came == nil {
		return Mismatch{reason}
	}
	return Mismatch{fmt.Sprintf("%s: it now says %q", reason, view.Inline(t.message(), 120))}
}

func isContent(line outlineLine) bool { return !line.Aside }
func isWatched(line outlineLine) bool { return !line.Unwatched }

// barrier fails for a page that asks for a password or a CAPTCHA where the last did not.
func (o *outline) barrier(page *Page) error {
	content := o.turnover(page, isContent)
	switch {
	case page.Password && !o.Password && o.Name != 0, page.Password && content.isMost(content.lost) && content.isMessage():
		return Mismatch{signInAdvice}
	case page.Captcha && !o.Captcha && content.isMost(content.gone):
		return Mismatch{captchaAdvice}
	}
	return nil
}

// newFault fails for a page that has not loaded as the last did, if that is grave or some of its content is missing.
func (o *outline) newFault(page *Page) error {
	for _, fault := range page.Faults {
		if slices.Contains(o.Faults, checksum(fault.Name)) {
			continue
		}
		watched := o.turnover(page, isWatched)
		hasShrunk := watched.gone > len(watched.came)
		counts := fault.Grave || watched.lost > 0 && hasShrunk || watched.isMost(watched.lost)
		if o.Name == 0 { // version 0.1.0 kept neither the usual faults nor the places
			counts = hasShrunk && watched.isMost(watched.gone) && watched.isMessage()
		}
		if counts {
			return Mismatch{fault.Err.Error()}
		}
	}
	return nil
}

// firstFault fails for a first look at a page that may not be whole.
func (p *Page) firstFault() error {
	for _, fault := range p.Faults {
		if fault.Grave {
			return Mismatch{fault.Err.Error()}
		}
	}
	if p.isForSigningIn() {
		return Mismatch{signInAdvice}
	}
	if p.Captcha && len(p.Lines) <= 2*maxMessageLines {
		return Mismatch{captchaAdvice}
	}
	return nil
}

const (
	captchaAdvice = "the page shows a CAPTCHA, which errand does not solve: do it with `errand login`"
	signInAdvice  = "the page asks for a password: sign in with `errand login`, or give the watch a workflow with --first"
)

// isForSigningIn tells a form that stands in the place of the content from a box beside it, with no earlier look to go
// by: the page's main heading is about the form, or refuses the visitor.
func (p *Page) isForSigningIn() bool {
	return p.Password && slices.ContainsFunc(p.Lines, func(line view.Passage) bool {
		return line.Tag == "h1" && !line.Aside && (guard.SpeaksOfSigningIn(line.Text) || sense.Refuses(line.Text))
	})
}

// replacement fails for a page that has something else in the place of its content.
func (o *outline) replacement(page *Page) error {
	content, watched := o.turnover(page, isContent), o.turnover(page, isWatched)
	isKnown := o.Name != 0
	isRenamed := isKnown && o.Name != page.outline().Name
	isAllNew := content.gone == content.had
	isRebuilt := 5*content.lost >= 4*content.had
	hasShrunk := content.isMessage() && (isAllNew || content.isMost(content.gone) && 2*len(content.came) < content.gone)
	switch {
	case content.had > 0 && len(page.Lines) == 0 && !watched.holderStays:
		return Mismatch{"the page is blank"}
	case content.isPlaceholderFilled():
		return nil
	case content.had > 0 && isRenamed && (isRebuilt || hasShrunk):
		return content.mismatch("another page has come in the place of the one that is watched")
	case watched.isMessage() && watched.isMost(watched.gone) && watched.isError():
		return watched.mismatch("an error has come in the place of the content")
	case watched.isEmptiedList():
		return nil
	case content.had > 0 && isKnown && isAllNew && isRebuilt:
		return content.mismatch("another page has come in the place of the one that is watched")
	case watched.isMessage() && watched.isMost(watched.lost) && watched.lost >= fewestRows && len(watched.came) < watched.lost:
		return watched.mismatch("a message has come in the place of the content")
	}
	return nil
}
