// Package watch tells what has changed on a page since it was last seen, and what is only noise.
package watch

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"errand/internal/data/extract"
	"errand/internal/guard/site"
)

// The kinds of thing that are watched.
const (
	Text       = "text"
	Table      = "table"
	Screenshot = "screenshot"
)

// maxTold is the most lines of a change in a notice.
const maxTold = 20

// Spec says what to watch. Its JSON is a stored format.
type Spec struct {
	URL    string   `json:"url"`
	Kind   string   `json:"kind,omitempty" jsonschema:"text (the default), table or screenshot"`
	Target string   `json:"target,omitempty" jsonschema:"CSS selector of the part to watch"`
	When   string   `json:"when,omitempty" jsonschema:"A rule over value, previous, text, added, removed and count; a change is told only if it holds"`
	Ignore []string `json:"ignore,omitempty" jsonschema:"Regular expressions for text whose changes do not count"`
	Key    []string `json:"key,omitempty" jsonschema:"Columns that tell a table's rows apart"`
}

// Sight is one observation of the page. Only the field for the watch's kind is set.
type Sight struct {
	Lines   []string       `json:"lines,omitempty"`
	Table   *extract.Table `json:"table,omitempty"`
	Picture []byte         `json:"picture,omitempty"`
}

// File is evidence of a change.
type File struct {
	Name string
	Data []byte
}

// Finding is the result of a check.
type Finding struct {
	// News is true when the person is to be told.
	News  bool
	Text  string
	Files []File
	// Seen is for the next check. It is a stored format.
	Seen string
}

// change is how two new looks, where they agree, differ from an old one. There is none if told is empty.
type change struct {
	told           []string
	added, removed []string
	files          []File
	// kept is the sight to compare the next with.
	kept Sight
}

// Validate refuses what would fail at every check.
func (s Spec) Validate() error {
	kind := cmp.Or(s.Kind, Text)
	if kind != Text && kind != Table && kind != Screenshot {
		return fmt.Errorf("a watch is on text, a table or a screenshot, not %q", s.Kind)
	}
	if site.Of(s.URL) == "" {
		return fmt.Errorf("%q is not a web address", s.URL)
	}
	if s.Key != nil && kind != Table {
		return errors.New("a key is for a table")
	}
	if kind == Screenshot && (s.When != "" || s.Ignore != nil) {
		return errors.New("a screenshot has no text for a rule or a pattern: watch a part of the page, or its text")
	}
	_, err := s.noiseFilter()
	sample := Sight{Lines: []string{"1"}}
	_, wrong := s.holds(sample, change{kept: sample})
	return cmp.Or(err, wrong)
}

// Check compares the page with what was seen. It looks twice if the first look differs: what differs between
// the two, such as an advert or a counter, is noise.
func (s Spec) Check(seen string, look func() (Sight, error)) (Finding, error) {
	denoise, err := s.noiseFilter()
	var old Sight
	if err == nil && seen != "" {
		err = json.Unmarshal([]byte(seen), &old)
	}
	if err != nil {
		return Finding{}, err
	}
	compare := map[string]func(old, a, b Sight, denoise func(string) string) (change, error){Text: compareLines, Table: s.compareTables, Screenshot: comparePictures}[cmp.Or(s.Kind, Text)]
	a, err := look()
	if err != nil {
		return Finding{}, err
	}
	if seen == "" || (old.Table == nil) != (a.Table == nil) {
		old, seen = Sight{Table: a.Table, Picture: a.Picture}, "" // of its lines, only those count that the second look has too
	}
	if seen != "" {
		if c, err := compare(old, a, a, denoise); err != nil || c.told == nil {
			return Finding{Text: unchanged, Seen: seen}, err
		}
	}
	b, err := look()
	if err != nil {
		return Finding{}, err
	}
	c, err := compare(old, a, b, denoise)
	if err != nil {
		return Finding{}, err
	}
	return s.finding(seen == "", old, c)
}

const unchanged = "Nothing has changed."

func (s Spec) finding(first bool, old Sight, c change) (Finding, error) {
	kept, err := json.Marshal(c.kept)
	f := Finding{Text: unchanged, Seen: string(kept)}
	if err != nil || !first && c.told == nil {
		return f, err
	}
	if first {
		c, old = change{kept: c.kept}, c.kept
	}
	holds, unfit := s.holds(old, c)
	if unfit != nil { // as when a number has given way to words. To be silent might hide just what is waited for
		holds, c.told = !first, append([]string{fmt.Sprintf("It cannot be said whether %s holds.", s.When)}, c.told...)
	}
	switch told := c.told; {
	case first && holds && s.When != "":
		f.News, f.Text = true, fmt.Sprintf("At the first look, %s already holds.", s.When)
	case first:
		f.Text = "This first look is what the next is compared with."
	default:
		if len(told) > maxTold {
			told = append(told[:maxTold:maxTold], fmt.Sprintf("… and %d more", len(told)-maxTold))
			c.files = append(c.files, File{"changes.txt", []byte(strings.Join(c.told, "\n") + "\n")})
		}
		if f.News, f.Text, f.Files = holds, strings.Join(told, "\n"), c.files; !holds {
			f.Text = fmt.Sprintf("It has changed, but %s does not hold.\n%s", s.When, f.Text)
		}
	}
	return f, nil
}

var figure = regexp.MustCompile(`-?\d+(?:[.,'\x{a0}\x{202f}]\d+)*[万亿]?`)

func (s Sight) text() string {
	lines := s.Lines
	if s.Table != nil {
		for _, row := range s.Table.Rows {
			lines = append(lines, strings.Join(row, " | "))
		}
	}
	return strings.Join(lines, "\n")
}

// holds puts the watch's rule to a table of one row, so that it reads numbers as every other rule does.
func (s Spec) holds(old Sight, c change) (bool, error) {
	text, count := c.kept.text(), len(c.kept.Lines)
	if c.kept.Table != nil {
		count = len(c.kept.Table.Rows)
	}
	facts := &extract.Table{
		Columns: []string{"value", "previous", "text", "added", "removed", "count"},
		Rows:    [][]string{{figure.FindString(text), figure.FindString(old.text()), text, strings.Join(c.added, "\n"), strings.Join(c.removed, "\n"), fmt.Sprint(count)}},
	}
	matching, err := facts.Matching(s.When, time.Now())
	return len(matching) > 0, err
}
