package watch

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"strings"
	"testing"

	"errand/internal/data/extract"
	"errand/internal/rig"
)

// last checks with each list of looks in turn, and returns what the last check found. A list's last look is repeated.
func last(t *testing.T, spec Spec, checks ...[]Sight) (f Finding) {
	t.Helper()
	for _, looks := range checks {
		var err error
		i := -1
		if f, err = spec.Check(f.Seen, func() (Sight, error) { i++; return looks[min(i, len(looks)-1)], nil }); err != nil {
			t.Fatal(err)
		}
	}
	return f
}

func texts(looks string) (sights []Sight) {
	for look := range strings.SplitSeq(looks, " / ") {
		sights = append(sights, Sight{Lines: strings.Split(look, "|")})
	}
	return sights
}

func TestText(t *testing.T) {
	for _, c := range []struct {
		spec   Spec
		checks string
		news   bool
		want   string
	}{
		{Spec{}, "Open", false, "first look"},
		{Spec{}, "Open|Lamp 90 » Lamp 70|Open", true, "- Lamp 90\n+ Lamp 70"},
		{Spec{}, "a|b » b|a", false, unchanged},
		{Spec{}, "a » a|a", true, "+ a"},
		{Spec{}, "Posted 5 minutes ago|3小时前|12:00:01 » Posted an hour ago|刚刚|12:30:44", false, unchanged},
		{Spec{}, "Departs 10:15 » Departs 10:45", true, "+ Departs 10:45"},
		{Spec{}, "News|Ad 1 / News|Ad 2 » News|Ad 3 / News|Ad 4", false, unchanged},
		{Spec{}, "News|Ad 1 / News|Ad 2 » News|More|Ad 3 / News|More|Ad 4", true, "+ More"},
		{Spec{}, "a|b » a / a|b » a|b", false, unchanged},
		{Spec{Ignore: []string{`Visitor \d+`}}, "Visitor 1|x » Visitor 2|x", false, unchanged},
		{Spec{When: "value < 80"}, "$1,090.00 » $85.00", false, "does not hold"},
		{Spec{When: "value < 80"}, "$85.00 » $79.50", true, "+ $79.50"},
		{Spec{When: "value < 80"}, "¥79", true, "already holds"},
		{Spec{When: "value < previous"}, "¥1,200 » ¥900", true, "+ ¥900"},
		{Spec{When: "value < previous"}, "Sold out » ¥900", true, "cannot be said"},
		{Spec{When: "value < 80"}, "$85 » Sold out", true, "+ Sold out"},
		{Spec{When: `added contains "有货"`}, "缺货 » 有货", true, "+ 有货"},
	} {
		var checks [][]Sight
		for check := range strings.SplitSeq(c.checks, " » ") {
			checks = append(checks, texts(check))
		}
		c.spec.URL = "https://example.com"
		if err := c.spec.Validate(); err != nil {
			t.Fatal(err)
		}
		if f := last(t, c.spec, checks...); f.News != c.news || !strings.Contains(f.Text, c.want) || strings.Contains(f.Text, "Ad ") {
			t.Errorf("%s: got %v, %q; want %v, %q", c.checks, f.News, f.Text, c.news, c.want)
		}
	}
}

func TestATableIsToldByItsRows(t *testing.T) {
	table := func(rows ...[]string) []Sight {
		return []Sight{{Table: &extract.Table{Columns: []string{"Order", "State", "Seen"}, Rows: rows}}}
	}
	f := last(t, Spec{Kind: Table},
		table([]string{"A1", "open", "2 hours ago"}, []string{"A2", "open", "just now"}, []string{"A3", "open", "just now"}),
		table([]string{"A4", "open", "just now"}, []string{"A2", "shipped", "1 hour ago"}, []string{"A1", "open", "3 hours ago"}))
	rig.Contains(t, fmt.Sprint(f.News, f.Text), "true", "+ A4", "- A3", "~ A2, State: open → shipped", "!A1")
}

func TestWhatMovesAllTheTimeIsNoChangeOfAPicture(t *testing.T) {
	shot := func(marks ...image.Rectangle) Sight {
		picture, encoded := image.NewGray(image.Rect(0, 0, 600, 400)), &bytes.Buffer{}
		for _, mark := range marks {
			draw.Draw(picture, mark, image.White, image.Point{}, draw.Src)
		}
		_ = png.Encode(encoded, picture)
		return Sight{Picture: encoded.Bytes()}
	}
	spinner := func(turn int) image.Rectangle { return image.Rect(10+4*turn, 10, 30+4*turn, 30) }
	banner, first := image.Rect(300, 300, 400, 340), []Sight{shot(spinner(0)), shot(spinner(1))}
	if f := last(t, Spec{Kind: Screenshot}, first, []Sight{shot(spinner(2)), shot(spinner(3))}); f.News {
		t.Error(f.Text)
	}
	if f := last(t, Spec{Kind: Screenshot}, first, []Sight{shot(spinner(2), banner), shot(spinner(3), banner)}); !f.News || strings.Contains(f.Text, "\n") || len(f.Files) != 2 {
		t.Error(f.Text)
	}
}

func TestWhatCannotWorkIsRefused(t *testing.T) {
	for want, spec := range map[string]Spec{
		"not \"sound\"": {Kind: "sound"}, "cannot ignore": {Ignore: []string{"("}}, "prise": {When: "prise < 3"}, "for a table": {Key: []string{"a"}}, "no text": {Kind: Screenshot, When: "true"},
	} {
		spec.URL = "https://example.com"
		rig.Contains(t, fmt.Sprint(spec.Validate()), want)
	}
}
