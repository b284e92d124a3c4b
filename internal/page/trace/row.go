package trace

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"regexp"
	"slices"
	"strings"
	"time"

	"errand/internal/data/extract"
	"errand/internal/data/sense"
	"errand/internal/page/mailbox"
	"errand/internal/page/view"
)

// Row is what a row can be known by on another day. Its JSON is a stored format.
type Row struct {
	// Texts have been through Brief.
	Texts []string `json:"texts"`
	// Tag is its id or its link. OwnTag is true if no other row on the screen had the same.
	Tag    string `json:"tag,omitempty"`
	OwnTag bool   `json:"own_tag,omitempty"`
	// Choices are what its checkboxes and lists hold.
	Choices []string `json:"choices,omitempty"`
	// Marks are the texts that no other row on the screen had, and Twins counts the others that had just the same.
	Marks []string `json:"marks,omitempty"`
	Twins int      `json:"twins,omitempty"`
	// Mail is true for a message, whose texts are the same in every folder.
	Mail bool `json:"mail,omitempty"`
	// Label is its sender and subject, for a person.
	Label string `json:"label,omitempty"`
	// Clock is its time of day, which a webmail shows only for a while.
	Clock   string `json:"clock,omitempty"`
	Unread  bool   `json:"unread,omitempty"`
	Starred bool   `json:"starred,omitempty"`
}

// maxBrief is how many characters of a long text Brief keeps.
const maxBrief = 80

// maxDate is the most bytes of a text that may be a date.
const maxDate = 30

// Brief stands for a text where it is only compared. Of a long one it keeps the beginning and a checksum.
func Brief(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	letters := []rune(text)
	if len(letters) <= maxBrief+len("_checksum") { // so that what is brief already stays as it is
		return text
	}
	return fmt.Sprintf("%s…%08x", string(letters[:maxBrief]), checksum(text))
}

func checksum(text string) uint32 {
	sum := fnv.New32a()
	fmt.Fprint(sum, text)
	return sum.Sum32()
}

// SumsOf has a checksum for each different text of a page's content.
func SumsOf(page *view.Page) (sums []uint32) {
	for _, text := range page.Content() {
		sums = append(sums, checksum(text))
	}
	slices.Sort(sums)
	return slices.Compact(sums)
}

var timeOfDay = regexp.MustCompile(`\d\d?:\d\d`)

// RowOf describes a row, but for what depends on the others.
func RowOf(row *view.Row, mail bool) Row {
	r := Row{Tag: row.Tag(), Mail: mail, Starred: row.Has("starred"), Unread: mail && row.Has("unread")}
	add := func(text string) {
		if text = Brief(text); text != "" {
			r.Texts = append(r.Texts, text)
		}
	}
	for text := range strings.SplitSeq(row.Key(), "\x00") {
		if mail {
			text = r.withPlainDate(text)
		}
		add(text)
	}
	if mail {
		sender, subject, _, _ := mailbox.Parts(row)
		r.Label = Brief(sender.Text + " | " + subject.Text)
		return r
	}
	for _, e := range row.Controls() {
		switch {
		case e.IsPassword():
		case e.IsEditable():
			add(e.Held())
		case e.IsSelect(), e.IsToggle():
			r.Choices = append(r.Choices, Brief(e.Held()))
		}
	}
	return r
}

// withPlainDate returns a text of a message. If that is a date, such as "Today 9:30", it returns the day as it will read
// on any other, and notes the time.
func (r *Row) withPlainDate(text string) string {
	if len(text) > maxDate || !sense.HasDigit(text) && strings.Contains(text, " ") {
		return text
	}
	date := extract.RecentDate(text, time.Now())
	if date == "" {
		return text
	}
	r.Clock = cmp.Or(r.Clock, timeOfDay.FindString(text))
	return timeOfDay.ReplaceAllString(date, "")
}

// RowsOf describes the rows of a list, which may be nil.
func RowsOf(list *view.List, mail bool) (rows []Row) {
	if list != nil {
		for _, row := range list.Rows {
			rows = append(rows, RowOf(row, mail))
		}
	}
	return rows
}

// Among returns the row with its marks and twins in a list that it is part of.
func (r Row) Among(all []Row) Row {
	counts := map[string]int{}
	r.Marks, r.Twins = nil, -1
	tagged := 0
	for _, other := range all {
		if other.Tag == r.Tag {
			tagged++
		}
		for _, text := range r.Texts {
			if slices.Contains(other.Texts, text) {
				counts[text]++
			}
		}
		if other.ReadsAs(r) {
			r.Twins++
		}
	}
	r.OwnTag = r.Tag != "" && tagged == 1
	for _, text := range r.Texts {
		if counts[text] == 1 {
			r.Marks = append(r.Marks, text)
		}
	}
	return r
}

// ReadsAs is true for a row with the same texts.
func (r Row) ReadsAs(other Row) bool {
	return slices.Equal(r.Texts, other.Texts) && (r.Clock == other.Clock || r.Clock == "" || other.Clock == "")
}

// Is is true for a row with the same texts and the same tag.
func (r Row) Is(other Row) bool { return r.Tag == other.Tag && r.ReadsAs(other) }

// Shows reports whether one of the row's texts is made of these values.
func (r Row) Shows(values ...string) bool {
	return slices.ContainsFunc(r.Texts, func(text string) bool { return IsMadeOf(text, values) })
}

// IsMadeOf is true for a text that is one of the values, or several put together, as a name is of its parts.
// The text has been through Brief.
func IsMadeOf(text string, values []string) bool {
	rest := text
	for _, value := range values {
		if value = Brief(value); value == text {
			return text != ""
		}
		rest = strings.Replace(rest, value, "", 1)
	}
	return rest != text && strings.Trim(rest, " ,<>()") == ""
}

func (r Row) String() string {
	return `"` + view.Inline(cmp.Or(r.Label, strings.Join(r.Texts, " | ")), 70) + `"`
}

// CompareTags orders tags that differ only in a number by that number.
func CompareTags(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }

// Successor returns the index of the row that this one has become, given all the rows before and after a change,
// or -1 if it is not there.
func (r Row) Successor(before, after []Row) int {
	isNew := func(row Row) bool { return !slices.ContainsFunc(before, row.Is) }
	count := func(rows []Row, fits func(Row) bool) (found int) {
		for _, row := range rows {
			if fits(row) {
				found++
			}
		}
		return found
	}
	if same := count(after, r.Is); same > 0 && same >= count(before, r.Is) {
		return slices.IndexFunc(after, r.Is)
	}
	// A row that moves up from the next page is new too, but has none of the texts that told this one from the rest.
	r = r.Among(before)
	changed := func(row Row) bool {
		keepsMark := slices.ContainsFunc(r.Marks, func(mark string) bool { return slices.Contains(row.Texts, mark) })
		return row.Tag == r.Tag && !r.Mail && (keepsMark || r.OwnTag && len(after) == len(before)) && isNew(row)
	}
	if count(after, changed) != 1 {
		return -1
	}
	return slices.IndexFunc(after, changed)
}
