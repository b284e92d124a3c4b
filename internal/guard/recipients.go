package guard

import (
	"net/url"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/page/view"
)

// maxWritten bounds, in bytes, what is kept of all that errand has entered.
const maxWritten = 64 << 10

// Recipient is someone whom a form will write to.
type Recipient struct {
	// Address is an e-mail address or, where a field holds none, all that it holds.
	Address string
	// Shown is the text that it stands in.
	Shown string
}

// IsAddressField is true for a field that says whom a message goes to.
func IsAddressField(e *view.Element) bool {
	label := read(e.Name())
	return e.IsEditable() && !e.IsPassword() && (addressing.is(label) || addressee.in(label) || addressing.is(read(e.Attr("name"))) || addressee.is(read(e.Attr("name"))))
}

// IsMessageField is true for a field whose text someone else will read.
func IsMessageField(e *view.Element) bool { return e.IsMultiline() || messageBox.in(read(e.Name())) }

// Recipients lists those on a page. button is the one about to be pressed, or nil: beside one
// that sends or shares, and beside a field for recipients, any short field that holds an address is one too.
func Recipients(page *view.Page, button *view.Element) (all []Recipient) {
	shares := button != nil && sharing.in(read(button.Name()))
	var own []*view.Element
	if shares {
		own = page.SettingOf(button).Fields
	}
	fields := page.Fields()
	if slices.ContainsFunc(fields, IsAddressField) { // the one that is typed into may have no label
		own = slices.DeleteFunc(slices.Clone(fields), func(e *view.Element) bool { return !e.IsShown() || FieldOf(e).Kind != Line })
	}
	for _, e := range fields {
		shown := e.Value()
		if IsAddressField(e) && e.IsShown() {
			shown += " " + e.Chips()
		} else if !IsAddressField(e) && (!slices.Contains(own, e) || !e.IsEditable() || IsMessageField(e) || !strings.Contains(shown, "@")) {
			continue
		}
		found := Addresses(shown)
		if value := sense.Fold(strings.Trim(e.Value(), ",; ")); found == nil && value != "" && e.IsShown() && (shares || addressee.in(read(e.Name()))) {
			found = []string{value}
		}
		for _, address := range found {
			if !slices.ContainsFunc(all, func(r Recipient) bool { return r.Address == address }) {
				all = append(all, Recipient{address, shown})
			}
		}
	}
	return all
}

// Sender is the address in the first From line of the page, which comes before any that a message can forge.
func Sender(page *view.Page) string {
	for _, line := range page.Headers(func(label string) bool { return fromLabel.begins(read(label)) }) {
		if found := Addresses(line); len(found) > 0 {
			return found[0]
		}
	}
	return ""
}

// RecipientTracker tells apart the recipients that a site fills in, as for a reply, and those that
// errand brings in. Its zero value is ready.
type RecipientTracker struct {
	// written is what errand has typed, and the addresses that it has opened.
	written string
	// fields are those of the form that is open, and proposed what they held before errand touched them.
	fields   []view.NodeID
	proposed []string
	// addedLater are the recipients that have come into any form later, and stay new in every other.
	addedLater []string
	// replyingTo is the sender of the message on which Reply was last pressed.
	replyingTo string
}

// Wrote notes a text that errand enters, or an address that it opens.
func (c *RecipientTracker) Wrote(text string) {
	if plain, err := url.QueryUnescape(text); err == nil && plain != text {
		text += " " + plain
	}
	c.written += strings.ToLower(text)
	c.written = c.written[max(0, len(c.written)-maxWritten):]
}

// Pressing notes a control that is about to be pressed.
func (c *RecipientTracker) Pressing(page *view.Page, e *view.Element) {
	if name := read(e.Name()); replying.begins(name) && name.length() <= maxCommand {
		c.replyingTo = Sender(page)
	} else if sharing.begins(name) && !sending.begins(name) {
		c.replyingTo = ""
	}
	if href := e.Attr("href"); strings.Contains(href, "@") || strings.Contains(href, "%40") {
		c.Wrote(" " + href + " ")
	}
}

// Watch looks at a page before errand acts on it.
func (c *RecipientTracker) Watch(page *view.Page) {
	var fields []view.NodeID
	for _, e := range page.Fields() {
		if IsAddressField(e) {
			fields = append(fields, e.ID())
		}
	}
	if fields == nil {
		return
	}
	fresh := !slices.ContainsFunc(fields, func(id view.NodeID) bool { return slices.Contains(c.fields, id) })
	c.fields = fields
	if fresh {
		c.proposed = nil
	}
	for _, r := range Recipients(page, nil) {
		switch {
		case slices.Contains(c.proposed, r.Address), slices.Contains(c.addedLater, r.Address) && !fresh:
		case fresh && !slices.Contains(c.addedLater, r.Address) && !strings.Contains(c.written, r.Address):
			c.proposed = append(c.proposed, r.Address)
		default:
			c.addedLater = append(c.addedLater[max(0, len(c.addedLater)-maxProbes):], r.Address)
		}
	}
}

// Strangers lists those recipients that neither the person nor the site has named.
func (c *RecipientTracker) Strangers(page *view.Page, recipients []Recipient, scope *Scope) (strangers []string) {
	c.Watch(page)
	for _, r := range recipients {
		known := scope.NamesRecipient(r.Address) || slices.Contains(c.proposed, r.Address) || r.Address == c.replyingTo || r.Address == Sender(page)
		if !known && !c.isAutocompleted(r, scope) {
			strangers = append(strangers, r.Address)
		}
	}
	return strangers
}

// isAutocompleted is true for a recipient whom the site's address book has given for a name in the task.
func (c *RecipientTracker) isAutocompleted(r Recipient, scope *Scope) bool {
	shown := sense.Fold(r.Shown)
	before, _, found := strings.Cut(shown, r.Address)
	if !found || !strings.Contains(r.Address, "@") || strings.Count(c.written, "@") > len(slices.DeleteFunc(Addresses(c.written), func(a string) bool { return !scope.NamesRecipient(a) })) {
		return false
	}
	name := strings.Fields(strings.Trim(before[strings.LastIndexAny(before, ",;>")+1:], `"< `))
	return slices.ContainsFunc(name, func(word string) bool { return len(word) > 3 && sense.Holds(scope.Words(), word) })
}
