package watch

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"regexp"
	"strings"
	"testing"
	"time"

	"errand/internal/data/extract"
	"errand/internal/page/view"
	"errand/internal/rig"
)

// noon is a Wednesday.
var noon = time.Date(2030, time.March, 6, 12, 0, 0, 0, time.Local)

// checkAt makes one check, in which the page goes through these looks again and again.
func checkAt(at time.Time, spec Spec, seen string, looks []Sight) (Finding, error) {
	i := -1
	return spec.Check(seen, func() (Sight, error) {
		i++
		look := looks[i%len(looks)]
		look.At = at
		return look, nil
	})
}

// last checks with each list of looks in turn, some time apart, and returns what the last check found. Those before it
// must have no news.
func last(t *testing.T, spec Spec, seen string, apart time.Duration, checks ...[]Sight) Finding {
	t.Helper()
	f := Finding{Seen: seen}
	for i, looks := range checks {
		if f.News && spec.When == "" {
			t.Errorf("check %d told %q", i, f.Text)
		}
		var err error
		if f, err = checkAt(noon.Add(time.Duration(i)*apart), spec, f.Seen, looks); err != nil {
			t.Fatal(err)
		}
	}
	return f
}

// markedTime is {shown@exact} for a time element, and {shown@@exact} for a tooltip.
var markedTime = regexp.MustCompile(`\{(.*?)@(@?)(.*?)\}`)

func passage(text string) view.Passage {
	p := view.Passage{Text: markedTime.ReplaceAllString(text, "$1")}
	for _, match := range markedTime.FindAllStringSubmatch(text, -1) {
		p.Times = append(p.Times, view.ExactTime{Shown: match[1], Exact: match[3], FromTitle: match[2] != ""})
	}
	return p
}

// story reads checks that are parted by », their looks by ‖, and the lines or rows of those by ¶.
func story(text string, sight func(lines []string) Sight) (checks [][]Sight) {
	for check := range strings.SplitSeq(text, " » ") {
		var looks []Sight
		for look := range strings.SplitSeq(check, " ‖ ") {
			looks = append(looks, sight(strings.Split(look, "¶")))
		}
		checks = append(checks, looks)
	}
	return checks
}

func text(lines []string) (s Sight) {
	for _, line := range lines {
		s.Lines = append(s.Lines, passage(line))
	}
	s.PlainLines = s.Lines
	return s
}

// table takes the first line as the header. A cell is its text, and perhaps = and its value in the page's data.
func table(lines []string) Sight {
	s := Sight{Table: &extract.Table{Columns: strings.Split(lines[0], ",")}, Shown: map[[2]int]view.Shown{}}
	for row, line := range lines[1:] {
		var cells []string
		for column, cell := range strings.Split(line, ",") {
			shown, value, hasValue := strings.Cut(cell, "=")
			p := passage(shown)
			if !hasValue {
				value = p.Text
			}
			cells, s.Shown[[2]int{row, column}] = append(cells, value), view.Shown{Text: p.Text, Times: p.Times}
		}
		s.Table.Rows = append(s.Table.Rows, cells)
	}
	return s
}

func expect(t *testing.T, name string, f Finding, want string) {
	t.Helper()
	if f.Text != want || f.News != (want != unchanged) {
		t.Errorf("%s: got %v, %q; want %q", name, f.News, f.Text, want)
	}
}

func TestNoiseHidesNoChangeBesideIt(t *testing.T) {
	for checks, want := range map[string]string{
		"Open¶Lamp 90 » Lamp 70¶Open": "- Lamp 90\n+ Lamp 70",
		"a¶b » b¶a":                   unchanged,
		"a » a¶a":                     "+ a",
		"a¶b » a ‖ a¶b » a¶b":         unchanged,

		// Ages
		"Seen 4 minutes ago » Seen 1/4 hour ago » Seen half an hour ago » Seen 1 1/2 hours ago » Seen yesterday": unchanged,
		"just now » less than a minute ago » 2h 5m ago » about 3 weeks ago » last month » on Mar 5, 2030":        unchanged,
		"刚刚更新 » 3分钟前更新 » 半小时前更新 » 一个半小时前更新 » 昨天更新 » 2 个月前更新":                                                     unchanged,
		"Open, 5 minutes ago » Shut, an hour ago":       "- Open, 5 minutes ago\n+ Shut, an hour ago",
		"价格90元，3小时前 » 价格70元，4小时前":                       "- 价格90元，3小时前\n+ 价格70元，4小时前",
		"Lamp 90 5 minutes ago » Lamp 70 6 minutes ago": "- Lamp 90 5 minutes ago\n+ Lamp 70 6 minutes ago",
		"Delivery in 3 days » Delivery in 5 days":       "- Delivery in 3 days\n+ Delivery in 5 days",
		"3天后送达 » 2天后送达":                                 "- 3天后送达\n+ 2天后送达",
		"请于3月5日前付款 » 请于3月9日前付款":                         "- 请于3月5日前付款\n+ 请于3月9日前付款",

		// Times in the markup
		"Von {gestern@T1} » Von {vor 2 Tagen@T1}":       unchanged,
		"{gerade eben@@T1} » {vor 3 Min.@@T1}":          unchanged,
		"Saved {1 hour ago@T1} » Saved {1 hour ago@T2}": "- Saved 1 hour ago (T1)\n+ Saved 1 hour ago (T2)",
		"{Sent 1 day ago@@T1} » {Lost 2 days ago@@T1}":  "- Sent 1 day ago\n+ Lost 2 days ago",
		"{Open@@T1} » {Closed@@T1}":                     "- Open\n+ Closed",

		// Clocks
		"Departs 10:15:00 » Departs 10:45:00": "- Departs 10:15:00\n+ Departs 10:45:00",
		"At Mar 5, 2030 11:59:58 PM ‖ At Mar 5, 2030 11:59:59 PM » At Mar 6, 2030 9:00:01 AM ‖ At Mar 6, 2030 9:00:02 AM": unchanged,

		// What differs between looks
		"free (a1) ‖ free (b2) » free (c3) ‖ free (d4)":                                                                   unchanged,
		"free a1 ‖ free b2 » free c3 ‖ free d4 » taken e5 ‖ taken f6":                                                     "- free a1\n+ taken e5",
		"Lamp sale a1 ‖ Lamp sale b2 » Lamp c3 ‖ Lamp d4":                                                                 "- Lamp sale a1\n+ Lamp c3",
		"Key k3-X_9q ‖ Key -77a » Key aa1 ‖ Key bb2 » Key a-1 ‖ Key b-2":                                                  unchanged,
		"A free 1¶B taken 2 ‖ B taken 3¶A free 4 » A free 5¶B taken 6 ‖ A free 7¶B taken 8":                               unchanged,
		"$9 | Tip: use search ‖ $9 | Tip: read it all » $9 | Tip: rest ‖ $9 | Tip: go on":                                 unchanged,
		"News¶Buy lamps ‖ News¶Fly cheaply » News¶More¶Eat well ‖ News¶More¶Sleep":                                        "+ More",
		"News¶Ad 1 ‖ News¶Ad 2 » News¶Ad 3 ‖ News¶Ad 3 ‖ News¶Ad 1":                                                       unchanged,
		"x1 a¶Version 1.2 ‖ x2 a¶Version 1.2 » x3 a¶Version 1.2 ‖ x4 a¶Version 1.3 » x5 a¶Version 1.3 ‖ x6 a¶Version 1.3": "- Version 1.2\n+ Version 1.3",
		"Parcel 1Z999AA10123456784 » Parcel 1Z999AA10123459999":                                                           "- Parcel 1Z999AA10123456784\n+ Parcel 1Z999AA10123459999",
	} {
		expect(t, checks, last(t, Spec{}, "", time.Second, story(checks, text)...), want)
	}
	expect(t, "ignoring", last(t, Spec{Ignore: []string{`Visitor \d+`}}, "", 0, story("Visitor 1¶x » x", text)...), unchanged)
}

func TestWhatTheTimeBetweenChecksExplains(t *testing.T) {
	for _, c := range []struct {
		checks string
		apart  time.Duration
		news   bool
	}{
		{"Due in 3 days » Due in 2 days » Due tomorrow » Due today » Due yesterday", day, false},
		{"还剩5小时 » 还剩4小时", time.Hour, false},
		{"Due in 3 days » Due in 4 days", day, true},
		{"Due in 9 days » Due in 2 days", day, true},
		{"It is 12:00 » It is 1:00 PM", time.Hour, false},
		{"Departs 10:15 » Departs 11:15", time.Hour, true},
		{"Today 10:15 » Yesterday 10:15 » Wed 10:15 » 2030-03-06 10:15", day, false},
		{"Today 10:15 » Yesterday 10:45", day, true},
		{"Wed 10:15 » Thu 10:15", day, true},
	} {
		if f := last(t, Spec{}, "", c.apart, story(c.checks, text)...); f.News != c.news {
			t.Errorf("%s: got %q", c.checks, f.Text)
		}
	}
}

func TestRules(t *testing.T) {
	for _, c := range []struct {
		when, checks string
		news         bool
		want         string
	}{
		{"", "Open", false, "first look"},
		{"", "81.5 ‖ 81.7", false, "no change can be told"},
		{"value < 80", "$1,090.00 » $85.00", false, "does not hold"},
		{"value < 80", "$85.00 » $79.50", true, "+ $79.50"},
		{"value < 80", "¥79", true, "already holds"},
		{"value < 80", "81.5 ‖ 81.7 » 79.1 ‖ 79.3", true, "now holds"},
		{"value < 80", "81.5 ‖ 81.7 » 79.1 ‖ 79.3 » 78.1 ‖ 78.3", false, unchanged},
		{"value < previous", "¥1,200 » ¥900", true, "+ ¥900"},
		{"value < previous", "Sold out » ¥900", true, "cannot be said"},
		{"value < 80", "$85 » Sold out", true, "+ Sold out"},
		{`added contains "有货"`, "缺货 » 有货", true, "+ 有货"},
	} {
		spec := Spec{URL: "https://example.com", When: c.when}
		if err := spec.Validate(); err != nil {
			t.Fatal(err)
		}
		if f := last(t, spec, "", 0, story(c.checks, text)...); f.News != c.news || !strings.Contains(f.Text, c.want) {
			t.Errorf("%s: got %v, %q; want %v, %q", c.checks, f.News, f.Text, c.news, c.want)
		}
	}
}

func TestATableIsToldByItsRows(t *testing.T) {
	for checks, want := range map[string]string{
		"Order,State,Seen¶A1,open,2 hours ago¶A2,open,just now¶A3,open,just now » " +
			"Order,State,Seen¶A4,open,just now¶A2,shipped,1 hour ago¶A1,open,3 hours ago": "+ A4: open; just now\n~ A2, State: open → shipped\n- A3: open; just now",
		"#,Boat¶1,Knot¶2,Dunlin » #,Boat¶1,Dunlin¶2,Knot":                unchanged,
		"Rank,Boat¶1,Knot¶2,Dunlin » Rank,Boat¶1,Dunlin¶2,Knot":          "~ 1, Boat: Knot → Dunlin\n~ 2, Boat: Dunlin → Knot",
		"Boat,Seen¶Knot,2 hours ago » Boat,Seen¶Knot,":                   "~ Knot, Seen: 2 hours ago → (empty)",
		"Part,Version¶pump,1.10 » Part,Version¶pump,1.1":                 "~ pump, Version: 1.10 → 1.1",
		"Boat,Seen¶Knot,{gestern@T1} » Boat,Seen¶Knot,{vorgestern@T1}":   unchanged,
		"Boat,Berth¶Knot,1¶Dunlin,2 » Berth ▲,Boat¶1,Knot¶2,Dunlin":      unchanged,
		"name,price¶Lamp,9¶Desk,5 » name,badge,price¶Lamp,,9¶Desk,New,5": "~ Desk, badge: (empty) → New",
		"Boat,State¶Knot,in¶Knot,in » Boat,State¶Knot,in¶Knot,out":       "+ Knot | out\n- Knot | in",
		"Key,Boat,Note¶a1,Knot,in b1 ‖ Key,Boat,Note¶a2,Knot,in b2 » " +
			"Key,Boat,Note¶a3,Knot,out b3 ‖ Key,Boat,Note¶a4,Knot,out b4": "~ Knot, Note: in b1 → out b3",
		"Boat,Note,Seen¶Knot,A new…=A new mast,gestern=T1 » Boat,Note,Seen¶Knot,A new…=A new sail,vorgestern=T1": "~ Knot, Note: A new mast → A new sail",
		"Boat,Fee¶Knot,9=9.25 » Boat,Fee¶Knot,9": unchanged,
		"Boat,Berth¶Knot,1 » Boat,Berth":         "- Knot: 1",
	} {
		expect(t, checks, last(t, Spec{Kind: Table}, "", 0, story(checks, table)...), want)
	}
}

func TestAnotherListIsNoChangeUntilItIsAccepted(t *testing.T) {
	spec, checks := Spec{Kind: Table}, story("Boat,Berth¶Knot,1 » Day,Tide¶Mon,high", table)
	_, err := checkAt(noon, spec, last(t, spec, "", 0, checks[0]).Seen, checks[1])
	if !errors.As(err, new(Mismatch)) {
		t.Errorf("got %v", err)
	}
	rig.Contains(t, last(t, spec, Accepted, 0, checks[1]).Text, "first look")
}

func TestWhatTheFirstReleaseHasKeptGivesNoFalseChange(t *testing.T) {
	const lines = `{"lines":["Berths","Seen 5 minutes ago","Von gestern","Lamp 90"]}`
	const page = "Berths¶Seen 1/2 hour ago¶Von {vor 2 Tagen@T1}¶Lamp %d¶Berth 6 is %s "
	looks := func(price int, state string) string {
		return fmt.Sprintf(page+"a1 ‖ "+page+"b2", price, state, price, state)
	}
	expect(t, "the same", last(t, Spec{}, lines, 0, story(looks(90, "free"), text)...), unchanged)
	expect(t, "changed", last(t, Spec{}, lines, 0, story(looks(70, "free"), text)...), "- Lamp 90\n+ Lamp 70")
	later := last(t, Spec{}, lines, 0, story(looks(90, "free")+" » "+looks(90, "taken"), text)...)
	rig.Contains(t, later.Text, "+ Berth 6 is taken")

	aged := pageOf([]string{"h1 Boats", "p Signed in (ann) 1/2 hour ago", "p Seen 1 hour ago"})
	aged.PlainLines, aged.Page.Faults = aged.Lines, []Fault{{Name: "/rest", Err: errors.New("it was answered 403")}}
	masked := `{"lines":["Boats","Signed in ({{secret.WIKI_USER}}) just now","Seen just now"]}`
	expect(t, "a user name, and a request that always fails", last(t, Spec{}, masked, 0, []Sight{aged}), unchanged)

	const rows = `{"table":{"Columns":["Boat","Note","Due","State"],"Rows":[["Knot","Needs a…","5 Mar","in"],["Dunlin","Fine","6 Mar","in"]]}}`
	const now = "Fleet,Boat,Note,Due,State¶North,Knot,Needs a…=Needs a mast,2030-03-05,in¶North,Dunlin,Fine,2030-03-06,"
	expect(t, "the same rows", last(t, Spec{Kind: Table}, rows, 0, story(now+"in » "+now+"in", table)...), unchanged)
	expect(t, "a cell", last(t, Spec{Kind: Table}, rows, 0, story(now+"out", table)...), "~ Dunlin, State: in → out")
}

func TestTheResultOfARunIsComparedWithoutASecondLook(t *testing.T) {
	result := func(seen, answer string) Finding {
		f, err := CheckResult(seen, answer, nil)
		if err != nil {
			t.Fatal(err)
		}
		return f
	}
	seen := result("", "3 open, seen 5 minutes ago").Seen
	expect(t, "older", result(seen, "3 open, seen 1 hour ago"), unchanged)
	expect(t, "more", result(seen, "4 open, seen just now"), "- 3 open, seen 5 minutes ago\n+ 4 open, seen just now")
}

func TestALongPageWithATokenOnEachLine(t *testing.T) {
	look := func(n int, changed string) Sight {
		var lines []string
		for row := range 200 {
			lines = append(lines, fmt.Sprintf("Berth %d is free t%dx%d", (row*7+n)%200, n, row))
		}
		return text(append(lines, fmt.Sprintf("The lock is %s t%d", changed, n)))
	}
	f := last(t, Spec{}, "", 0, []Sight{look(1, "open"), look(2, "open")}, []Sight{look(3, "shut"), look(4, "shut")})
	expect(t, "one line", f, "- The lock is open t1\n+ The lock is shut t3")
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
	if f := last(t, Spec{Kind: Screenshot}, "", 0, first, []Sight{shot(spinner(2)), shot(spinner(3))}); f.News {
		t.Error(f.Text)
	}
	f := last(t, Spec{Kind: Screenshot}, "", 0, first, []Sight{shot(spinner(2), banner), shot(spinner(3), banner)})
	if !f.News || strings.Contains(f.Text, "\n") || len(f.Files) != 2 {
		t.Error(f.Text)
	}
}

func TestWhatCannotWorkIsRefused(t *testing.T) {
	for want, spec := range map[string]Spec{
		"not \"sound\"": {Kind: "sound"}, "cannot ignore": {Ignore: []string{"("}}, "prise": {When: "prise < 3"},
		"for a table": {Key: []string{"a"}}, "no text": {Kind: Screenshot, When: "true"},
	} {
		spec.URL = "https://example.com"
		rig.Contains(t, fmt.Sprint(spec.Validate()), want)
	}
}
