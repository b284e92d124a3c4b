package watch

import (
	"errors"
	"strings"
	"testing"

	"errand/internal/data/extract"
	"errand/internal/page/view"
	"errand/internal/rig"
)

// pageOf makes a look from lines such as "li Avocet", whose first word is the tag. A tag may end in ! for an alert.
// Two or more items are found as a list, and the list's element is always there.
func pageOf(lines []string) Sight {
	s := Sight{Page: &Page{Title: lines[0], EmptyHolders: []string{"list"}}, NoTable: errors.New("no list")}
	rows := &extract.Table{Columns: []string{"text"}}
	for _, line := range lines {
		tag, text, _ := strings.Cut(line, " ")
		passage := view.Passage{Text: text, Holder: "body", Heading: tag == "h1"}
		if passage.Tag, passage.Alert = strings.CutSuffix(tag, "!"); tag == "li" {
			passage.Holder, rows.Rows, s.Page.EmptyHolders = "list", append(rows.Rows, []string{text}), nil
		}
		s.Lines = append(s.Lines, passage)
	}
	if s.Page.Lines = s.Lines; len(rows.Rows) > 1 {
		s.Table = rows
	}
	return s
}

func TestAChangeIsToldFromAFailure(t *testing.T) {
	const boats = "h1 Boats¶li Avocet¶li Dunlin » "
	for _, c := range []struct{ kind, checks, want string }{
		{Text, "h1 Wind¶p Calm » h1 Wind¶p! Nicht geladen", "failed: an error"},
		{Text, "h1 State¶p! All is well » h1 State¶p! The lock has failed", "+ The lock has failed"},
		{Text, "h1 State¶p All is well » h1 State¶p The lock has failed", "+ The lock has failed"},
		{Text, "h1 Wind¶p Calm » h1 Gleich zurück¶p Wir bauen um", "failed: another page"},
		{Text, boats + "h1 Boats¶p Down for maintenance", "failed: an error"},
		{Text, boats + "h1 Boats¶p Keine Boote", "- Avocet\n- Dunlin\n+ Keine Boote"},
		{Table, boats + "h1 Boats", "- Avocet\n- Dunlin"},
		{Table, boats + "h1 Boats¶li Dunlin", "- Avocet"},
		{Table, boats + "h1 Boats¶li Dunlin has no berth", "failed: the list was not found"},
	} {
		spec, checks := Spec{Kind: c.kind}, story(c.checks, pageOf)
		f, err := checkAt(noon, spec, last(t, spec, "", 0, checks[0]).Seen, checks[1])
		if err != nil {
			rig.Contains(t, "failed: "+err.Error(), c.want)
		} else if !strings.HasSuffix(f.Text, c.want) {
			t.Errorf("%s: got %q, want %q", c.checks, f.Text, c.want)
		}
	}
}

func TestARequestThatAlwaysFailsCanBeAccepted(t *testing.T) {
	broken := pageOf([]string{"h1 Boats"})
	broken.Page.Faults = []Fault{{Name: "/weather", Err: errors.New("it was answered 500"), Grave: true}}
	if _, err := checkAt(noon, Spec{}, "", []Sight{broken}); !errors.As(err, new(Mismatch)) {
		t.Errorf("got %v", err)
	}
	expect(t, "accepted", last(t, Spec{}, Accepted, 0, []Sight{broken}, []Sight{broken}), unchanged)
}
