package ground

import (
	"context"
	"fmt"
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
	for _, row := range []string{"Gull|Ida Wood (Ely)|out", "Tern|Ida Woods (Rye)|out", "Swan|Ida Wood (Ely)|back", "Coot|Bo Hill (Ely)|out"} {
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
