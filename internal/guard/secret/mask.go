package secret

import (
	"encoding/base32"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// minLoose is the length from which a value is looked for in other cases, with gaps, backwards and
// encoded as a whole. A shorter one would be found in ordinary text.
const minLoose = 6

// maxGap is how many blank characters may part two of a value's.
const maxGap = 3

// Mask finds the values of secrets in texts. A nil Mask finds none.
type Mask struct {
	// starts holds the forms by the bytes that they can begin with.
	starts [256][]*form
	names  []string
}

// form is a value in one encoding. Each of its characters may be escaped in a way of its own.
type form struct {
	reference string
	spellings [][]string
	loose     bool
	// enough is how many of them count as the whole, since a page may cut a text short.
	enough int
	// counts is nil if it counts wherever it stands.
	counts placement
}

// add has the mask find a value in all its forms. An ordinary word or number counts only where it stands alone.
func (m *Mask) add(name, value string) {
	forms, loose := []string{value}, len(value) >= minLoose
	backwards := []rune(value)
	slices.Reverse(backwards)
	if loose {
		codes := strings.Trim(strings.ReplaceAll(fmt.Sprint([]rune(value)), " ", ","), "[]")
		forms = append(forms, string(backwards), codes, hex.EncodeToString([]byte(value)),
			base32.StdEncoding.WithPadding(base32.NoPadding).EncodeToString([]byte(value)))
		for _, encoding := range []*base64.Encoding{base64.RawStdEncoding, base64.RawURLEncoding} {
			forms = append(forms, encoding.EncodeToString([]byte(value)))
			// Inside a longer text it may begin at any of three places, and its ends mix with what is around it.
			for shift, mixed := range []int{0, 2, 3} {
				forms = append(forms, encoding.EncodeToString([]byte("..."[:shift] + value))[mixed:(shift+len(value))*8/6])
			}
		}
	}
	slices.Sort(forms)
	for _, text := range slices.Compact(forms) {
		f := m.addForm(name, text, loose)
		if text == value {
			f.enough = min(f.enough, max(2*minLoose, f.enough*3/4))
		}
		if isOrdinary(value) && (text == value || text == string(backwards)) {
			f.counts = standsAlone
		}
	}
}

// addExactly has the mask find a value only as it is written or escaped, and where a placement agrees.
func (m *Mask) addExactly(name, value string, counts placement) {
	m.addForm(name, value, false).counts = counts
}

func (m *Mask) addForm(name, text string, loose bool) *form {
	if !slices.Contains(m.names, name) {
		m.names = append(m.names, name)
	}
	f := &form{reference: Reference(name), loose: loose}
	for _, r := range text {
		f.spellings = append(f.spellings, spellingsOf(r, loose))
	}
	f.enough = len(f.spellings)
	for i := 0; text != "" && i < len(f.spellings[0]); i++ {
		if first := f.spellings[0][i][0]; !slices.Contains(m.starts[first], f) {
			m.starts[first] = append(m.starts[first], f)
		}
	}
	return f
}

// clone returns a mask that can be added to while this one is in use.
func (m *Mask) clone() *Mask {
	copied := &Mask{}
	if m != nil {
		copied.names = slices.Clip(m.names)
		for i, forms := range m.starts {
			copied.starts[i] = slices.Clip(forms)
		}
	}
	return copied
}

var namedEscapes = map[rune][]string{
	'&': {"&amp;", "&amp;amp;"}, '<': {"&lt;"}, '>': {"&gt;"}, '"': {"&quot;", `\\\"`}, '\'': {"&apos;", "&#039;"}, '\\': {`\\\\`},
	' ': {"+", "%2b", "&nbsp;", "\u00a0"}, '\n': {`\n`, `\r\n`, "\r\n", " "}, '\t': {`\t`, " "},
	'\r': {`\r`}, '\b': {`\b`}, '\f': {`\f`},
}

// spellingsOf lists the ways in which addresses, scripts and markup write a character, the longest first.
func spellingsOf(r rune, anyCase bool) []string {
	var percent, unicodeEscape strings.Builder
	for _, b := range []byte(string(r)) {
		fmt.Fprintf(&percent, "%%%02x", b)
	}
	for _, unit := range utf16.AppendRune(nil, r) {
		fmt.Fprintf(&unicodeEscape, `\u%04x`, unit)
	}
	all := append([]string{
		string(r), percent.String(), strings.ReplaceAll(percent.String(), "%", "%25"), unicodeEscape.String(),
		fmt.Sprintf(`\x%02x`, r), fmt.Sprintf("&#%d;", r), fmt.Sprintf("&#x%x;", r),
	}, namedEscapes[r]...)
	if unicode.IsPunct(r) || unicode.IsSymbol(r) {
		all = append(all, `\`+string(r))
	} else if anyCase {
		all = append(all, string(unicode.ToUpper(r)), string(unicode.ToLower(r)))
	}
	slices.SortFunc(all, func(a, b string) int { return len(b) - len(a) })
	return slices.Compact(all)
}

// match returns where the form ends if its characters from unit on stand in the text at a place, or else zero.
// Several spellings may fit one place, so it notes its dead ends: trying them again would double the work with each character.
func (f *form) match(text string, at, unit int, deadEnds map[[2]int]bool) int {
	place := [2]int{at, unit}
	if unit == len(f.spellings) {
		return at
	}
	if deadEnds[place] {
		return 0
	}
	if deadEnds == nil && unit == minLoose { // ordinary text does not get this far
		deadEnds = map[[2]int]bool{}
	}
	reached := 0
	if unit >= f.enough {
		reached = at
	}
	for gap := 0; at < len(text); gap++ {
		for _, spelling := range f.spellings[unit] {
			end := at + len(spelling)
			if text[at] == spelling[0] && end <= len(text) && (len(spelling) == 1 || strings.EqualFold(text[at:end], spelling)) {
				if end = f.match(text, end, unit+1, deadEnds); end > 0 {
					return end
				}
			}
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		if at += size; !f.loose || unit == 0 || gap == maxGap || !unicode.IsSpace(r) && !unicode.Is(unicode.Cf, r) {
			break
		}
	}
	if deadEnds != nil && reached == 0 {
		deadEnds[place] = true
	}
	return reached
}

// scan calls found for each place that holds a secret. It passes over references, and with placed also over
// the places that a form's placement rules out.
func (m *Mask) scan(text string, placed bool, found func(start, end int, reference string)) {
	endOfName := 0
	for at := 0; m != nil && at < len(text); {
		end, reference := 0, ""
		for _, f := range m.starts[text[at]] {
			longer := f.match(text, at, 0, nil) // one secret may be part of another
			if longer > end && (!placed || f.counts == nil || at >= endOfName && f.counts(text, at, longer)) {
				end, reference = longer, f.reference
			}
		}
		if end > 0 {
			found(at, end, reference)
		} else if match := referenceAt(text[at:]); match != nil {
			// A page could pass a value off as a name, so in one that errand may have given only ordinary words are spared.
			if slices.Contains(m.names, match[1]) {
				end = at + len(match[0])
			}
			if IsGivenName(match[1]) {
				endOfName = at + len(match[0])
			}
		}
		at = max(end, at+1)
	}
}

var leadingReference = regexp.MustCompile(`^\{\{secret\.(\w{1,64})\}\}`)

// referenceAt returns the reference that a text begins with and its name, or nil.
func referenceAt(text string) []string {
	if text[0] != '{' {
		return nil
	}
	return leadingReference.FindStringSubmatch(text)
}

// Spans lists the start and the end of each secret in a text that may be several run together, so also inside words.
func (m *Mask) Spans(text string) (spans [][2]int) {
	m.scan(text, false, func(start, end int, _ string) { spans = append(spans, [2]int{start, end}) })
	return spans
}

// Hide puts a secret's reference wherever its value stands.
func (m *Mask) Hide(text string) string {
	var out []byte
	copied := 0
	m.scan(text, true, func(start, end int, reference string) {
		out, copied = append(append(out, text[copied:start]...), reference...), end
	})
	if out == nil {
		return text
	}
	return string(out) + text[copied:]
}
