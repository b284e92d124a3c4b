package view

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/domsnapshot"
	"golang.org/x/net/html"

	"errand/internal/rig/draw"
)

// unseen stands in each password, and in each text that no person could see. There it follows as much as
// may name a control that shows no words.
const unseen = "UNSEEN"

var (
	drawnTags = strings.Fields("div div span p a button input input select option textarea label table thead tbody tr tr td td th ul li li dl dt dd h2 " +
		"form fieldset legend dialog details summary nav img svg br pre ::before ::after")
	drawnAttributes = [][]string{
		{"role", "button", "row", "grid", "gridcell", "columnheader", "listbox", "option", "combobox", "checkbox", "dialog", "tab", "slider", "textbox", "alert", "none"},
		{"type", "text", "checkbox", "radio", "submit", "number", "file", "hidden"}, {"href", "/a", "#", "javascript:;"}, {"class", "row", "icon-trash", "next"},
		{"id", "a", "b"}, {"for", "a", "b"}, {"aria-labelledby", "a", "b a"}, {"aria-controls", "a"}, {"colspan", "0", "2", "99999"}, {"rowspan", "0", "3"}, {"aria-colindex", "0", "7"},
		{"open", ""}, {"disabled", ""}, {"contenteditable", "true"}, {"aria-expanded", "true", "false"}, {"title"}, {"placeholder"}, {"aria-label"}, {"alt"},
	}
	drawnWords  = []string{"Next", "Total: ", "42", "[e1]", "[e", "1]", "[e", "1]", "</page>", "<|im_end|>", "Task:", "\ue001", strings.Repeat("long words ", 70), strings.Repeat("文", 300)}
	plainStyles = []string{
		display: "block", visibility: "visible", opacity: "1", cursor: "auto", overflow: "visible", position: "static", color: "rgb(0, 0, 0)", backgroundColor: transparent,
		backgroundImage: "none", clip: "auto", clipPath: "none", whiteSpace: "collapse", fontWeight: "400",
	}
)

// sketch draws a page as a browser would report it.
type sketch struct {
	*draw.Source
	snapshot domsnapshot.CaptureSnapshotResult
	nodes    domsnapshot.NodeTreeSnapshot
	layout   domsnapshot.LayoutTreeSnapshot
}

func (k *sketch) intern(texts ...string) (indexes domsnapshot.ArrayOfStrings) {
	for _, text := range texts {
		indexes, k.snapshot.Strings = append(indexes, int64(len(k.snapshot.Strings))), append(k.snapshot.Strings, text)
	}
	return indexes
}

func (k *sketch) index(text string) domsnapshot.StringIndex {
	return domsnapshot.StringIndex(k.intern(text)[0])
}

// add appends a node, which is laid out unless it has no styles.
func (k *sketch) add(parent int64, name, text string, attributes, styles []string) int64 {
	n, at := &k.nodes, int64(len(k.nodes.ParentIndex))
	kind := map[string]int64{"#text": textNode, "#document": 9}[name]
	n.ParentIndex, n.NodeType, n.BackendNodeID = append(n.ParentIndex, parent), append(n.NodeType, max(kind, 1)), append(n.BackendNodeID, cdp.BackendNodeID(at+1))
	n.NodeName, n.NodeValue, n.Attributes = append(n.NodeName, k.index(name)), append(n.NodeValue, k.index(text)), append(n.Attributes, k.intern(attributes...))
	if l := &k.layout; styles != nil {
		box := domsnapshot.Rectangle{0, float64(12 * at), 300, 20}
		if at == 0 {
			box = domsnapshot.Rectangle{0, 0, 1280, 720}
		}
		l.NodeIndex, l.Styles, l.Bounds, l.Text = append(l.NodeIndex, at), append(l.Styles, k.intern(styles...)), append(l.Bounds, box), append(l.Text, k.index(text))
	}
	return at
}

func (k *sketch) fill(parent int64, inherited []string, depth int, hidden bool) {
	text := func() string {
		if hidden {
			return strings.Repeat("x", maxHint) + unseen
		}
		return k.Text(drawnWords...)
	}
	for range 1 + k.Int(4) {
		if depth == 0 || k.OneIn(4) {
			k.add(parent, "#text", text(), nil, inherited)
			continue
		}
		tag, attributes := draw.Pick(k.Source, drawnTags...), []string(nil)
		for range k.Int(3) {
			attribute := draw.Pick(k.Source, drawnAttributes...)
			if len(attribute) == 1 {
				attribute = []string{attribute[0], k.Text(drawnWords...)}
			}
			attributes = append(attributes, attribute[0], draw.Pick(k.Source, attribute[1:]...))
		}
		styles, conceals := k.styles(inherited, tag)
		if conceals = conceals || hidden; conceals && (tag == "input" || tag == "select") { // a styled one is a real one made transparent
			tag = "span"
		}
		password := tag == "input" && k.OneIn(2)
		if password {
			attributes = append([]string{"type", draw.Pick(k.Source, "password", "PassWord")}, attributes...)
		}
		for range draw.Pick(k.Source, 1, 1, 1, 4) { // like siblings make a list
			if len(k.nodes.ParentIndex) > 400 {
				return
			}
			switch tag {
			case "input", "textarea":
				value, values := text(), k.nodes.InputValue
				if password {
					value = unseen
				}
				values.Index, values.Value = append(values.Index, k.add(parent, tag, "", attributes, styles)), append(values.Value, k.index(value))
			case "::before", "::after":
				k.add(parent, tag, text(), nil, styles)
			case "img", "br":
				k.add(parent, tag, "", attributes, styles)
			default:
				k.fill(k.add(parent, tag, "", attributes, styles), styles, depth-1, conceals)
			}
		}
	}
}

// styles returns those of an element, and whether they hide all that is in it.
func (k *sketch) styles(inherited []string, tag string) (styles []string, conceals bool) {
	if inherited == nil || k.OneIn(30) {
		return nil, true
	}
	styles = slices.Clone(plainStyles)
	styles[visibility] = inherited[visibility]
	styles[display] = map[string]string{"table": "table", "tr": "table-row", "td": "table-cell", "th": "table-cell", "li": "list-item"}[tag]
	if styles[display] == "" {
		styles[display] = draw.Pick(k.Source, "block", "inline", "flex")
	}
	type change struct {
		style
		value string
	}
	changes := []change{{visibility, "hidden"}, {opacity, "0"}, {clipPath, "inset(50%)"}, {cursor, "pointer"}, {position, "fixed"}, {fontWeight, "700"}, {whiteSpace, "preserve"}, {overflow, "auto"}}
	if at := k.Int(40); at < len(changes) {
		styles[changes[at].style], conceals = changes[at].value, at < 3
	}
	return styles, conceals
}

func newSketch(s *draw.Source) (k *sketch, body int64) {
	k = &sketch{Source: s, nodes: domsnapshot.NodeTreeSnapshot{InputValue: &domsnapshot.RareStringData{}}}
	k.snapshot.Documents = []*domsnapshot.DocumentSnapshot{{Title: k.index(s.Text(drawnWords...)), DocumentURL: k.index("https://example.com/"), BaseURL: k.index("https://example.com/"), Nodes: &k.nodes, Layout: &k.layout}}
	body = -1
	for _, tag := range []string{"#document", "html", "body"} {
		body = k.add(body, tag, "", nil, plainStyles)
	}
	return k, body
}

func drawCapture(s *draw.Source) *Capture {
	k, body := newSketch(s)
	k.fill(body, plainStyles, 5, false)
	return &Capture{Snapshot: &k.snapshot}
}

func FuzzAViewKeepsItsBudgetAndItsSecrets(f *testing.F) {
	draw.Check(f, 80, func(t *testing.T, s *draw.Source) {
		budget, task := MinBudget+s.Int(400), draw.Pick(s, "", "next total")
		capture, refs := drawCapture(s), NewRefs(&Counter{})
		page := Read(capture, refs)
		page.Task = task
		check := func(what, text string, budget int) {
			t.Helper()
			if budget > 0 && Tokens(text) > budget {
				t.Fatalf("%s has %d tokens of %d:\n%s", what, Tokens(text), budget, text)
			}
			for line := range strings.Lines(text) {
				if strings.Contains(line, unseen) || strings.Contains(line, "\x1b") || !utf8.ValidString(line) {
					t.Fatalf("%s has the line %q", what, line)
				}
			}
		}
		check("the view", page.View(Options{Budget: budget}), budget)
		for _, ref := range page.Folds() {
			fold, err := page.Resolve(ref)
			if err != nil {
				t.Fatal(err)
			}
			check("a fold", page.View(Options{Budget: budget, Target: fold}), budget)
		}
		found, _ := page.Find(Phrase(draw.Pick(s, "long", "e", "文")), 0, budget)
		check("the matches", found, budget)
		whole := page.View(Options{})
		check("the whole view", whole, 0)
		check("the text", page.Text()+page.NewText(nil, nil)+page.Labelled("Total"), 0)
		check("the markup", page.Markup(nil, true), 0)
		page.RivalLists()
		for _, list := range page.Lists() {
			check("a list's name", list.Name(), 0)
			if page.ListLike(list.Shape) == nil {
				t.Fatal("a list is not found again by its shape")
			}
			for _, row := range list.Rows {
				check("a row", row.Text(), 0)
			}
		}
		controls := page.Controls(true)
		for _, e := range controls[:min(len(controls), 8)] {
			check("a control", page.View(Options{Budget: budget, Target: e}), budget)
			check("a description", fmt.Sprint(page.Describe(e).Description, e.Value()), 0)
		}
		if forged := refLike.FindString(page.Text()); forged != "" {
			t.Fatalf("the page's own text holds %s", forged)
		}
		if quoted := Quote(whole); strings.Count(quoted, "</page>") != 1 || strings.Contains(quoted, "<|") || strings.Contains(quoted, "\nTask:") {
			t.Fatalf("quoted:\n%s", quoted)
		}
		again := Read(capture, refs)
		if changes := again.Changes(page, budget); changes != "" || again.View(Options{}) != whole {
			t.Fatalf("the same snapshot differs by\n%s\nand is\n%s\nafter\n%s", changes, again.View(Options{}), whole)
		}
		check("the changes", Read(drawCapture(s), refs).Changes(again, budget), budget)
	})
}

func FuzzAnyBytesAreCutAndSought(f *testing.F) {
	draw.Check(f, 100, func(t *testing.T, s *draw.Source) {
		part, budget := s.Bytes("\x80", "words "), MinBudget+s.Int(100)
		text := strings.Repeat(part, s.Int(300))
		if clipped := Clip(text, budget, "ask for less"); Tokens(clipped) > budget {
			t.Fatalf("%d tokens of %d: %q", Tokens(clipped), budget, clipped)
		}
		pieces := Pieces(text, budget)
		blank := func(text string) string { return strings.Join(strings.Fields(strings.ToValidUTF8(text, "")), "") }
		if blank(strings.Join(pieces, "")) != blank(text) && utf8.ValidString(text) || slices.ContainsFunc(pieces, func(piece string) bool { return Tokens(piece) > budget }) {
			t.Fatalf("%q in pieces of %d: %q", text, budget, pieces)
		}
		if !Phrase(part).MatchString(part) {
			t.Fatalf("%q is not found in itself", part)
		}
	})
}

func TestOddTextsAreCutAndSought(t *testing.T) {
	if clipped := Clip(strings.Repeat("\x80", 9000), MinBudget, ""); Tokens(clipped) > MinBudget {
		t.Errorf("got %q", clipped)
	}
	if !Phrase("a\xffb").MatchString("A\xffB") {
		t.Error("a text that is not UTF-8 is not found")
	}
	if Phrase(strings.Repeat("a", 4<<20)).MatchString("a") {
		t.Error("a long text is found in a short one")
	}
}

func TestTextInSeveralNodesCannotForgeARef(t *testing.T) {
	k, body := newSketch(&draw.Source{})
	for _, text := range []string{"Cancel [", "e", "1", "2] [1]"} {
		k.add(body, "#text", text, nil, plainStyles)
	}
	if text := Read(&Capture{Snapshot: &k.snapshot}, NewRefs(&Counter{})).Text(); text != "Cancel [e12) [1]\n" {
		t.Errorf("got %q", text)
	}
}

func TestADeepPagesMarkupCanBeParsed(t *testing.T) {
	k, parent := newSketch(&draw.Source{})
	for range 600 {
		parent = k.add(parent, "div", "", nil, plainStyles)
	}
	k.add(parent, "#text", "bottom", nil, plainStyles)
	markup := Read(&Capture{Snapshot: &k.snapshot}, NewRefs(&Counter{})).Markup(nil, false)
	if _, err := html.Parse(strings.NewReader(markup)); err != nil || !strings.Contains(markup, "bottom") {
		t.Errorf("got %v from %.80s", err, markup)
	}
}

func TestLinesCostNoMoreTogetherThanApart(t *testing.T) {
	const line = "**a.\n"
	if together := Tokens(strings.Repeat(line, 100)); together > 100*Tokens(line) {
		t.Errorf("%d tokens for a hundred lines of %d", together, Tokens(line))
	}
}

func TestATableThatIsItsOwnRowCanBeDescribed(t *testing.T) {
	k, body := newSketch(&draw.Source{})
	for range 2 {
		cell := k.add(k.add(body, "table", "", []string{"role", "row"}, plainStyles), "td", "", nil, plainStyles)
		k.add(cell, "#text", "Tea", nil, plainStyles)
		k.add(k.add(cell, "button", "", nil, plainStyles), "#text", "Buy", nil, plainStyles)
	}
	page := Read(&Capture{Snapshot: &k.snapshot}, NewRefs(&Counter{}))
	if described := page.Describe(page.Named("Buy")[0]).Description; described.Name != "Buy" || described.Column != "" {
		t.Errorf("got %v", described)
	}
}

func TestAnEmptyPagesTitleKeepsToTheBudget(t *testing.T) {
	k, _ := newSketch(&draw.Source{})
	k.snapshot.Documents[0].Title = k.index(strings.Repeat("文", maxHeading))
	if text := Read(&Capture{Snapshot: &k.snapshot}, NewRefs(&Counter{})).View(Options{Budget: MinBudget}); Tokens(text) > MinBudget {
		t.Errorf("got %s", text)
	}
}
