package guard

import (
	"encoding/base64"
	"encoding/hex"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"errand/internal/data/sense"
)

const (
	// minPassage is the length, in bytes of letters and digits, from which two texts are not alike by chance.
	minPassage = 20
	// phrase is that length for a text that stands on a page as a whole.
	phrase = 10
	// maxRemembered bounds the text that is kept of all sites together, in bytes. The oldest goes first.
	maxRemembered = 1 << 20
	// maxProbes bounds the passages of one text that are looked for.
	maxProbes = 400
)

// Taint remembers the text of pages, to recognise it when it is about to be sent to another site. Its zero value is ready.
type Taint struct {
	texts []pageText
	size  int
}

type pageText struct{ site, text string }

// normalize keeps a text's letters, digits and @ in lower case, since copying may change the rest.
func normalize(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '@' {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// Hear notes a text from a site.
func (t *Taint) Hear(site, text string) {
	text = normalize(text)
	t.keep(pageText{site, strings.Clone(text[:min(len(text), maxRemembered/2)])})
}

// Join notes all that another has heard.
func (t *Taint) Join(other *Taint) {
	for _, said := range other.texts {
		t.keep(said)
	}
}

func (t *Taint) keep(said pageText) {
	if said.site == "" || said.text == "" || slices.Contains(t.texts, said) {
		return
	}
	t.texts, t.size = append(t.texts, said), t.size+len(said.text)
	for t.size > maxRemembered {
		t.size -= len(t.texts[0].text)
		t.texts = slices.Delete(t.texts, 0, 1)
	}
}

// Source names a site other than except from which a part of a text has come, or is empty. What
// stands in own, the person's words, comes from no page.
func (t *Taint) Source(text, except, own string) string {
	var probes []string
	for _, said := range slices.Backward(t.texts) {
		if said.site == except {
			continue
		}
		if probes == nil {
			own = normalize(own)
			probes = slices.DeleteFunc(probesOf(text), func(probe string) bool { return strings.Contains(own, probe) })
		}
		if slices.ContainsFunc(probes, func(probe string) bool { return strings.Contains(said.text, probe) }) {
			return said.site
		}
	}
	return ""
}

var (
	address = regexp.MustCompile(`[\pL\pN_.%+'-]+@[\pL\pN-]+(\.[\pL\pN-]+)+`)
	// token finds what may be a code, a number or an encoded text.
	token = regexp.MustCompile(`[A-Za-z\d+/_-]{5,}`)
	code  = regexp.MustCompile(`[A-Za-z\d]+(?:[-.,]\d+)*`)
)

// Addresses lists the e-mail addresses in a text, in lower case.
func Addresses(text string) (found []string) {
	spaced := strings.Map(func(r rune) rune { // Chinese has no spaces to end one
		if unicode.Is(unicode.Han, r) {
			return ' '
		}
		return r
	}, sense.Fold(text))
	for _, match := range address.FindAllString(spaced, -1) {
		found = append(found, strings.TrimLeft(match, "'."))
	}
	return found
}

// probesOf lists the parts of a text that would give away where it came from, also if it is encoded.
func probesOf(text string) []string {
	probes, readings := []string{}, []string{text}
	for _, encoded := range token.FindAllString(text, maxProbes) {
		plain, _ := base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/").Replace(encoded))
		unhexed, _ := hex.DecodeString(encoded)
		for _, decoded := range [][]byte{plain, unhexed} {
			if len(decoded) > 4 && utf8.Valid(decoded) {
				readings = append(readings, string(decoded))
			}
		}
	}
	for _, reading := range readings {
		for _, word := range slices.Concat(code.FindAllString(reading, maxProbes), Addresses(reading)) {
			if word = normalize(word); len(word) > 4 && strings.ContainsAny(word, "0123456789@") {
				probes = append(probes, word)
			}
		}
		whole := normalize(reading)
		if len(whole) >= phrase && len(whole) < minPassage {
			probes = append(probes, whole)
		}
		for at := 0; at+minPassage <= len(whole); at += 1 + len(whole)/maxProbes {
			probes = append(probes, whole[at:at+minPassage])
		}
	}
	return probes
}

// Payload lists the texts that opening an address tells its site, which is named by siteName.
func Payload(address, siteName string) (texts []string) {
	_, rest, _ := strings.Cut(address, "://")
	for part := range strings.FieldsFuncSeq(strings.Replace(rest, siteName, "/", 1), func(r rune) bool { return strings.ContainsRune("/?&=#", r) }) {
		for range 2 {
			if plain, err := url.QueryUnescape(part); err == nil {
				part = plain
			}
		}
		texts = append(texts, part)
	}
	return texts
}
