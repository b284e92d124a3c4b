package secret

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"errand/internal/guard"
)

// Password is one that nobody declared: it was typed into a password field, or stood in an address.
type Password struct {
	Value string
	// Address is where it was used.
	Address string
	// Label is that of its field, and Parameter the field's name in a request.
	Label, Parameter string
	// OnPage is true if the page had the same word before it was typed.
	OnPage bool
	// Task is what the person has said, which may hold it.
	Task string
	// Name is what it is masked as. Passwords.Learn chooses one if it is empty.
	Name string
}

// IsUnmistakable is true for a password that no page and no file would hold by chance.
func (p Password) IsUnmistakable() bool {
	return !isOrdinary(p.Value) || len(p.Value) >= 2*minLoose && !p.OnPage
}

// isCommon is true for a password such as "1234" or "test", which mostly means something else where it stands.
func (p Password) isCommon() bool { return len(p.Value) < minLoose || isOrdinary(p.Value) && p.OnPage }

// Passwords holds those that one session has come to know, and masks them together with the stored secrets.
// How widely one is masked depends on how easily it is mistaken for data:
//
//   - An unmistakable one is masked like a stored secret.
//   - A word or a number is left alone in pages and files. In errand's records it is masked where it stands alone.
//   - A common one is masked in those records only where it is given as a password.
//
// It is safe for concurrent use.
type Passwords struct {
	stored *Vault

	mu    sync.Mutex
	known []Password
	masks passwordMasks
}

// passwordMasks are never changed once they are in use. Each is nil while it has nothing to find.
type passwordMasks struct{ pages, records, conversations *Mask }

// NewPasswords returns an empty set beside some stored secrets, which may be nil.
func NewPasswords(stored *Vault) *Passwords { return &Passwords{stored: stored} }

// Learn adds a password. It returns that with its name, and whether it is new.
func (ps *Passwords) Learn(p Password) (_ Password, isNew bool) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if p.Name == "" {
		p.Name = ps.nameOf(p.Value, p.Address)
	}
	isNew = !slices.ContainsFunc(ps.known, func(old Password) bool { return old.Name == p.Name && old.Value == p.Value })
	if isNew {
		ps.known = append(ps.known, p)
	}
	if isNew || p.isCommon() { // another task may give it in other words
		ps.masks = ps.masks.with(p)
	}
	return p, isNew
}

// NameOf is the name that a password has, or would get, at an address.
func (ps *Passwords) NameOf(value, address string) string {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	return ps.nameOf(value, address)
}

// nameOf never gives the name of another value, which a workflow would then type in this one's place.
func (ps *Passwords) nameOf(value, address string) string {
	name := NameFor(address)
	for number := 2; ; number++ {
		stored, _ := ps.stored.Find(name)
		taken := slices.ContainsFunc(ps.known, func(p Password) bool { return p.Name == name && p.Value != value })
		if !taken && (stored.Name == "" || stored.Value == value) {
			return name
		}
		name = fmt.Sprint(NameFor(address), "_", number)
	}
}

// Find returns the password with a name.
func (ps *Passwords) Find(name string) (Password, bool) {
	known, _ := ps.snapshot()
	if i := slices.IndexFunc(known, func(p Password) bool { return p.Name == name }); i >= 0 {
		return known[i], true
	}
	return Password{}, false
}

func (ps *Passwords) snapshot() ([]Password, passwordMasks) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	return ps.known, ps.masks
}

func (m passwordMasks) with(p Password) passwordMasks {
	m.records, m.conversations = m.records.clone(), m.conversations.clone()
	switch {
	case p.IsUnmistakable():
		m.pages = m.pages.clone()
		m.pages.add(p.Name, p.Value)
		m.records.add(p.Name, p.Value)
		m.conversations.add(p.Name, p.Value)
	case p.isCommon():
		given := p.givenAsPassword()
		m.records.addExactly(p.Name, p.Value, given)
		m.conversations.addExactly(p.Name, p.Value, func(text string, start, end int) bool {
			return given(text, start, end) || isQuoted(text, start, end)
		})
	default:
		m.records.addExactly(p.Name, p.Value, standsAlone)
		m.conversations.addExactly(p.Name, p.Value, standsAlone)
	}
	return m
}

// OnPages finds the unmistakable passwords. It is nil if there are none.
func (ps *Passwords) OnPages() *Mask {
	_, masks := ps.snapshot()
	return masks.pages
}

// Spans is that of a Mask, for the stored secrets and the unmistakable passwords together.
func (ps *Passwords) Spans(text string) [][2]int {
	spans := append(ps.stored.Mask().Spans(text), ps.OnPages().Spans(text)...)
	slices.SortFunc(spans, func(a, b [2]int) int { return a[0] - b[0] })
	var joined [][2]int
	for _, span := range spans {
		if last := len(joined) - 1; last >= 0 && span[0] < joined[last][1] {
			joined[last][1] = max(joined[last][1], span[1])
		} else {
			joined = append(joined, span)
		}
	}
	return joined
}

// Hide masks a text or some JSON for errand's records and for its own output.
func (ps *Passwords) Hide(text string) string {
	known, masks := ps.snapshot()
	return ps.hide(text, known, masks.records, func(f field) bool { return guard.NamesPassword(f.key()) })
}

// HideInConversation is Hide for a model's prompt or reply, which repeats the arguments of its calls.
func (ps *Passwords) HideInConversation(text string) string {
	known, masks := ps.snapshot()
	return ps.hide(text, known, masks.conversations, func(f field) bool { return !f.isNumber && f.key() != "role" })
}

// hide also masks each field of JSON that is just a password, if mayHoldOne agrees.
func (ps *Passwords) hide(text string, known []Password, mask *Mask, mayHoldOne func(field) bool) string {
	text = hideLogins(text, func(login Login) string { return ps.NameOf(login.Password, login.Origin) })
	var d *document
	if len(known) > 0 {
		d = decode(text, mask.hideKey)
	}
	if d == nil {
		return ps.stored.Mask().HideJSON(mask.Hide(text))
	}
	for _, f := range d.fields {
		i := slices.IndexFunc(known, func(p Password) bool { return p.Value == f.text })
		switch {
		case i >= 0 && mayHoldOne(f):
			d.replace(f, Reference(known[i].Name))
		case !f.isNumber:
			d.replace(f, mask.Hide(f.text))
		}
	}
	return ps.stored.Mask().HideJSON(d.encode(text))
}

// HideInParameters is Hide for a job or a checkpoint, where a parameter with any name may be a password.
func (ps *Passwords) HideInParameters(text string) string {
	known, _ := ps.snapshot()
	isParameter := func(f field) bool { return len(f.path) > 1 && (f.path[0] == "params" || f.path[0] == "rows") }
	for _, p := range known {
		text = p.hideAmong(text, isParameter, 0)
	}
	return ps.Hide(text)
}

// HideInCall masks the password in the arguments of the call that types it. Before that, the call has typed the
// same text into so many other fields, as with the user admin whose password is admin.
func (p Password) HideInCall(arguments string, otherFields int) string {
	isValue := func(f field) bool { return !slices.Contains([]string{"target", "element", "name", "type"}, f.key()) }
	return p.hideAmong(arguments, isValue, otherFields)
}

// hideAmong masks the chosen fields of some JSON that are just the password. If any is named as a password, it masks
// only those. Otherwise it passes over the first few.
func (p Password) hideAmong(text string, chosen func(field) bool, passOver int) string {
	d := decode(text, strings.Clone)
	if d == nil {
		return text
	}
	equal := slices.DeleteFunc(d.fields, func(f field) bool { return f.text != p.Value || !chosen(f) })
	named := slices.DeleteFunc(slices.Clone(equal), func(f field) bool {
		return !guard.NamesPassword(f.key()) && (p.Label == "" || !strings.EqualFold(f.key(), p.Label))
	})
	switch {
	case len(named) > 0:
		equal = named
	case len(equal) > passOver:
		equal = equal[passOver:]
	}
	for _, f := range equal {
		d.replace(f, Reference(p.Name))
	}
	return d.encode(text)
}
