package skills

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

var secretReference = regexp.MustCompile(`\{\{\s*secret\.(\w+)\s*\}\}`)

// secrets are values that the model can have typed without seeing them.
type secrets struct {
	values map[string]string
	// origins holds where each was first typed. It is typed nowhere else.
	origins map[string]string
	// mask puts a secret's reference in place of its value. It is nil when there are none.
	mask func(string) string
}

func newSecrets(values map[string]string) *secrets {
	s := &secrets{values: values, origins: map[string]string{}}
	var pairs []string
	// The longest goes first, since one may be part of another.
	for _, name := range slices.SortedFunc(maps.Keys(values), func(a, b string) int { return cmp.Or(len(values[b])-len(values[a]), cmp.Compare(a, b)) }) {
		if value, reference := values[name], "{{secret."+name+"}}"; value != "" {
			quoted := fmt.Sprintf("%q", value)
			query := url.QueryEscape(value)
			for _, form := range []string{value, query, strings.ReplaceAll(query, "+", "%20"), url.PathEscape(value), quoted[1 : len(quoted)-1]} {
				pairs = append(pairs, form, reference)
			}
		}
	}
	if pairs != nil {
		s.mask = strings.NewReplacer(pairs...).Replace
	}
	return s
}

func (s *secrets) hide(text string) string {
	if s.mask == nil {
		return text
	}
	return s.mask(text)
}

// reveal returns the text to type on a page of the origin. A text that is just a secret's
// name refers to it too, as in Playwright MCP.
func (s *secrets) reveal(text, origin string) (revealed string, err error) {
	if _, named := s.values[text]; named {
		text = "{{secret." + text + "}}"
	}
	revealed = secretReference.ReplaceAllStringFunc(text, func(reference string) string {
		name := secretReference.FindStringSubmatch(reference)[1]
		value, known := s.values[name]
		if first, used := s.origins[name]; !known {
			err = fmt.Errorf("there is no secret %s: it must be in the file given to --secrets", name)
		} else if used && first != origin {
			err = fmt.Errorf("the secret %s belongs to %s, and is not typed on %s", name, first, origin)
		} else {
			s.origins[name] = origin
		}
		return value
	})
	return revealed, err
}
