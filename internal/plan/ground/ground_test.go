package ground

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"errand/internal/plan/intent"
)

// nobody is an oracle that knows nothing, so that the words alone must decide.
type nobody struct{}

func (nobody) Pick(context.Context, Question) (int, error)       { return 0, ErrUnsure }
func (nobody) IsAttended() bool                                  { return false }
func (nobody) Translate(context.Context, string) (string, error) { return "", nil }
func (nobody) Aliases(context.Context, string) []string          { return nil }

func grounder(request string, step intent.Step) *Grounder {
	return &Grounder{Oracle: nobody{}, Request: request, Step: step, Unused: intent.Plan{Steps: []intent.Step{step}}.Unused(request)}
}

func TestRowsAreChosenByTheirOwnWords(t *testing.T) {
	table := &Table{Name: "Rentals"}
	table.Columns = []string{"Boat", "Hirer", "State"}
	for _, row := range []string{"Gull|Ida Wood (Ely)|out", "Tern|Ida Woods (Rye)|out", "Swan|Ida Wood (Ely)|back", "Coot|Bo Hill (Ely)|out", "Wren||back"} {
		table.Rows = append(table.Rows, strings.Split(row, "|"))
	}
	for _, c := range []struct {
		request string
		match   []string
		want    string
	}{
		{"List Ida Wood's rentals.", []string{"Ida Wood"}, "[0 2] <nil>"},
		{"List Bo Hills' rentals.", []string{"Bo Hills"}, "[] nothing matches “Bo Hills”"},
		{"List the rentals of Ida Wood that are out.", []string{"Ida Wood"}, "[0] <nil>"},
		{"List the rentals of Ida Wood that are not out.", []string{"Ida Wood"}, "[2] <nil>"},
		{"List the rentals with no hirer.", []string{"no hirer"}, "[4] <nil>"},
		{"List Gull and Coot.", []string{"Gull", "Coot"}, "[0 3] <nil>"},
	} {
		selection, err := grounder(c.request, intent.Step{Action: intent.List, Item: "rental", Match: c.match}).Select(t.Context(), table)
		if got := fmt.Sprint(selection.Picked, " ", err); got != c.want {
			t.Errorf("%s: got %s, want %s", c.request, got, c.want)
		}
	}
}

func TestWhatAPlanDropsFromANewRecordIsPlacedOrStopsIt(t *testing.T) {
	fields := []Field{{Label: "Name", Kind: Line}, {Label: "Kind", Kind: Choice, Options: []string{"Oars", "Ropes"}}, {Label: "Units", Kind: Number}}
	g := grounder("We got three of the Ash oar.", intent.Step{Action: intent.Add, Item: "thing", Set: []intent.Value{{"name", "Ash"}}})
	if entries, err := g.Assign(t.Context(), fields); fmt.Sprint(entries, err) != "[Name “Ash” Kind “Oars” Units “3”] <nil>" {
		t.Errorf("got %v, %v", entries, err)
	}
	if entries, err := g.Assign(t.Context(), append(fields, Field{Label: "Length", Kind: Number})); err == nil {
		t.Errorf("it has guessed %v", entries)
	}
}

// knowing is an oracle with an option for each question that has some words.
type knowing struct {
	nobody
	answers map[string]string
}

func (k knowing) Pick(_ context.Context, q Question) (int, error) {
	for words, option := range k.answers {
		if i := slices.Index(q.Options, option); strings.Contains(q.Text, words) && i >= 0 {
			return i, nil
		}
	}
	return 0, ErrUnsure
}

func TestDatesOrdersAndDroppedStatesChooseRows(t *testing.T) {
	table := &Table{Name: "Rentals"}
	table.Columns = []string{"Boat", "Hirer", "From", "Hours", "State", "Paid"}
	table.Offered = map[string][]string{"State": {"sunk"}}
	for _, row := range []string{
		"Gull|Ida|25/05/2030|2:30|out|paid: false", "Tern|Ida|03/06/2030|1:00|back|paid: true",
		"May Queen|Ida|04/06/2030|4:00|out|paid: false", "Coot|Bo|05/07/2030|9:00|booked|paid: true",
	} {
		table.Rows = append(table.Rows, strings.Split(row, "|"))
	}
	list := func(match ...string) intent.Step {
		return intent.Step{Action: intent.List, Item: "rental", Match: match}
	}
	remove := intent.Step{Action: intent.Delete, Item: "rental", Match: []string{"Ida"}}
	answers := map[string]string{
		`by "longest"`: "highest Hours", `is "settled"`: "Paid", `is "afloat"`: "none", `"no longer afloat"`: "State is back",
		"Delete Ida's July": "one", "Delete Ida's May": "one", "rentals that": "several", "Delete Ida's rentals,": "several",
	}
	for _, c := range []struct {
		request string
		step    intent.Step
		want    string
	}{
		{"List the rentals from before 4 June 2030.", list("4 June 2030"), "[0 1] <nil>"},
		{"List Ida's rentals in June.", list("Ida"), "[1 2] <nil>"},
		{"List the May Queen's rentals.", list("May Queen"), "[2] <nil>"},
		{"Which of Ida's rentals is the longest?", list("Ida"), "[2] <nil>"},
		{"Which are the two longest rentals?", list(), "only the first of an order"},
		{"Which of Ida's rentals are afloat?", list("Ida", "afloat"), "[0 2] <nil>"},
		{"Delete Ida's May rental.", remove, "[0] <nil>"},
		{"Delete Ida's rentals that she hasn't settled.", remove, "[0 2] <nil>"},
		{"Delete Ida's rentals, she is away in June.", remove, "[] it is not sure"},
		{"Delete Ida's rentals, I am holding on to Tern.", remove, "[] it is not sure"},
		{"Delete Ida's rentals, but leave her sister's.", remove, "leaves out"},
	} {
		g := grounder(c.request, c.step)
		g.Oracle = knowing{answers: answers}
		selection, err := g.Select(t.Context(), table)
		if got := fmt.Sprint(selection.Picked, " ", err); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.request, got, c.want)
		}
	}
}

func TestValuesAreWrittenAsTheirFieldsTakeThem(t *testing.T) {
	fields := []Field{
		{Label: "First name", Kind: Line}, {Label: "Last name", Kind: Line}, {Label: "Home", Kind: Line, Known: []string{"Ely"}},
		{Label: "Joined", Kind: Date, Holds: "25/12/2029"}, {Label: "Space", Kind: Number, Column: "Space (MB)", Holds: "10"},
		{Label: "Weight Kg", Kind: Line}, {Label: "Fee type", Kind: Line}, {Label: "About", Kind: Lines}, {Label: "Fee", Kind: Number, Holds: "12"},
		{Label: "Insured", Kind: Choice, Options: []string{"True", "False"}},
	}
	step := func(action intent.Action, values ...intent.Value) intent.Step {
		return intent.Step{Action: action, Item: "member", Set: values}
	}
	ida := intent.Value{"name", "Ida Wood"}
	for _, c := range []struct {
		request string
		step    intent.Step
		want    string
	}{
		{"Add Ida Wood from Ely, who came on 3 May 2030 and is not insured.", step(intent.Add, ida),
			"[First name “Ida” Last name “Wood” Joined “03/05/2030” Insured “False” Home “Ely”] <nil>"},
		{"She came on 3 May 2030.", step(intent.Change, intent.Value{"date", "3 May"}), "[Joined “03/05/2030”] <nil>"},
		{"She came in May.", step(intent.Change, intent.Value{"date", "May"}), "which day"},
		{"Give her 50 MB.", step(intent.Change, intent.Value{"space", "50 MB"}), "[Space “50”] <nil>"},
		{"She weighs 61 kilos.", step(intent.Change, intent.Value{"weight", "61 kilos"}), "[Weight Kg “61”] <nil>"},
		{"She weighs 130 lb.", step(intent.Change, intent.Value{"weight", "130 lb"}), "not sure"},
		{"Her fee is 14 pounds.", step(intent.Change, intent.Value{"fee", "14 pounds"}), "[Fee “14”] <nil>"},
		{"Her fee is 14 thousand.", step(intent.Change, intent.Value{"fee", "14 thousand"}), "not sure"},
		{"Her fee goes up by 9.", step(intent.Change, intent.Value{"fee", "9"}), "not the difference"},
		{"She pays two pounds more.", step(intent.Change, intent.Value{"fee", "2"}), "not the difference"},
		{"Give her 2 GB.", step(intent.Change, intent.Value{"space", "2 GB"}), "not sure"},
		{"Add Ida Wood, who is insured.", step(intent.Add, ida, intent.Value{"insurance", "yes"}), "Insured “True”"},
		{`Add Ida Wood, and say "She sails on most days."`, step(intent.Add, ida), "About “She sails on most days.”"},
		{"Her cover has lapsed.", step(intent.Change, intent.Value{"status", "lapsed"}), "[Insured “False”] <nil>"},
	} {
		g := grounder(c.request, c.step)
		g.Oracle = knowing{answers: map[string]string{"lapsed": "not Insured"}}
		entries, err := g.Assign(t.Context(), fields)
		if got := fmt.Sprint(entries, " ", err); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.request, got, c.want)
		}
	}
}

func TestAFewRowsAreToldApartByWhatTheRequestHasLeft(t *testing.T) {
	table := &Table{Name: "Lessons"}
	table.Columns = []string{"Pupil", "Subject", "Tutor"}
	for i, subject := range strings.Fields("Piano Flute Cello Harp Oboe Horn Viola Drums Organ Piano Drums") {
		table.Rows = append(table.Rows, []string{[]string{"Kit (Ida Wood)", "Kit (Bo Hill)", "Lu"}[i%3], subject, []string{"Eve", "Gus"}[i/10]})
	}
	step := func(value intent.Value, match ...string) intent.Step {
		return intent.Step{Action: intent.Change, Item: "lesson", Match: match, Set: []intent.Value{value}}
	}
	room := intent.Value{"room", "4"}
	for _, c := range []struct {
		request string
		step    intent.Step
		want    string
	}{
		{"Ida Wood's Kit has the harp in room 4.", step(room, "harp"), "[3] [[room 4]] <nil>"},
		{"Move Kit's percussion with Gus to room 4.", step(room, "Kit", "percussion", "Gus"), "[10] [[room 4]] <nil>"},
		{"Lu's Cello is with Gus instead, same day.", step(intent.Value{"day", "same day"}, "Cello", "Gus"), "[2] [[Tutor Gus]] <nil>"},
		{"Lu's Cello with Gus is in room 4.", step(room, "Cello", "Gus"), "[] [[room 4]] <nil>"},
	} {
		g := grounder(c.request, c.step)
		g.Oracle = knowing{answers: map[string]string{`is "percussion"`: "Subject is Drums", "new Tutor": "Gus", "How many": "one"}}
		selection, err := g.Select(t.Context(), table)
		if got := fmt.Sprint(selection.Picked, selection.Set, err); got != c.want {
			t.Errorf("%s: got %s, want %s", c.request, got, c.want)
		}
	}
}

func TestAFigureThatOneRowHasMayStillBeABound(t *testing.T) {
	table := &Table{Name: "Boats"}
	table.Columns = []string{"Number", "Boat", "Built", "Berth"}
	for _, row := range []string{"11|Gull|1988|7", "12|Tern|1995|5", "13|Swan|2004|9", "14|Coot|2011|3"} {
		table.Rows = append(table.Rows, strings.Split(row, "|"))
	}
	for _, c := range []struct {
		request, figure string
		action          intent.Action
		want            string
	}{
		{"How many boats date from before 2004?", "2004", intent.Count, "[0 1] <nil>"},
		{"Delete the boats from after 1995.", "1995", intent.Delete, "[] it is not sure"},
		{"How many boats date from after 1995?", "1995", intent.Count, "[2 3] <nil>"},
		{"How many boats date from 1995 or later?", "1995", intent.Count, "[1 2 3] <nil>"},
		{"Count the boats from no later than 1995.", "1995", intent.Count, "[0 1] <nil>"},
		{"How many boats aren't from after 1995?", "1995", intent.Count, "[] it is not sure"},
		{"1995 年之前的船有几条？", "1995", intent.Count, "[0] <nil>"},
		{"Delete boat 12.", "12", intent.Delete, "[1] <nil>"},
		{"Delete the boat at berth 9.", "9", intent.Delete, "[2] <nil>"},
		{"Delete 14.", "14", intent.Delete, "[3] <nil>"},
	} {
		g := grounder(c.request, intent.Step{Action: c.action, Item: "boat", Match: []string{c.figure}})
		selection, err := g.Select(t.Context(), table)
		if got := fmt.Sprint(selection.Picked, " ", err); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.request, got, c.want)
		}
	}
}
