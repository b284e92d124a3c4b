package sheet_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"errand/internal/data/extract"
	"errand/internal/page/trace"
	"errand/internal/rig"
	"errand/internal/run"
	"errand/internal/run/sheet"
	"errand/internal/skills/session"
	"errand/internal/store"
	"errand/internal/workflow"
)

var chore = &workflow.Workflow{Name: "enter", Params: map[string]workflow.Param{"item": {}}}

// books stand in for the database and the site. An item that begins with "bad" is rejected, one with "half"
// is rejected after an effect, and one with "lost" gets no answer.
type books struct {
	*testing.T
	records []store.RowRecord
	last    *sheet.Sheet
}

func (b *books) keep(changes ...store.RowRecord) {
	for _, change := range changes {
		b.records = slices.DeleteFunc(b.records, func(r store.RowRecord) bool { return r.Job == change.Job && r.Key == change.Key })
		if change.Outcome != "" {
			b.records = append(b.records, change)
		}
	}
}

// pass goes through a file, and returns the items that it has tried, or else its error.
func (b *books) pass(order sheet.Order, content []byte) string {
	table, err := extract.Parse(content, order.File, extract.LoadOptions{Expect: []string{"item"}})
	if err != nil {
		b.Fatal(err)
	}
	if b.last, err = sheet.New(chore, order, table, nil); err != nil {
		return err.Error()
	}
	changes, err := b.last.Recall(b.records, false)
	if err != nil {
		return err.Error()
	}
	b.keep(changes...)
	var tried []string
	for _, row := range b.last.Due(false) {
		item := workflow.Text(row.Params["item"])
		state, failure := &run.State{}, error(&session.WriteError{Write: trace.Write{Outcome: trace.Rejected, Proof: "no " + item}})
		switch {
		case strings.HasPrefix(item, "half"):
			state.Commits = 1
		case strings.HasPrefix(item, "lost"):
			state.Doubt, failure = &run.Doubt{Summary: "click"}, fmt.Errorf("no answer")
		case !strings.HasPrefix(item, "bad"):
			failure = nil
		}
		row.End(1, state, failure)
		b.keep(b.last.Record(row))
		tried = append(tried, item)
	}
	return strings.Join(tried, " ")
}

func TestARowIsDoneOnce(t *testing.T) {
	t.Parallel()
	const asks = "--only-new"
	// Each step is the file's name with any flags, its items, and what is tried or a part of the error.
	for name, steps := range map[string][][3]string{
		"again":               {{"a", "x bad y", "x bad y"}, {"a", "x bad y", "bad"}, {"a again", "x bad y", "x bad y"}},
		"sorted and added":    {{"a", "x bad y", "x bad y"}, {"a", "z y mended x", "z mended"}, {"a", "x y z mended", ""}},
		"twins":               {{"a", "x x", "x x"}, {"a", "x y x x", "y x"}},
		"next week":           {{"a", "x y", "x y"}, {"a", "p q", "p q"}, {"a", "x r", asks}, {"a again", "x r", "x r"}},
		"partly the same":     {{"a", "x y", "x y"}, {"a", "x z", asks}, {"a only-new", "x z", "z"}, {"a", "x z w", "w"}},
		"only the bad rows":   {{"a", "x bad", "x bad"}, {"a", "mended", "mended"}},
		"saved as another":    {{"a", "x bad y", "x bad y"}, {"b", "x z y", asks}, {"b only-new", "x z y", "z"}, {"b", "x z y", ""}},
		"another file":        {{"a", "x y", "x y"}, {"b", "x z", "x z"}},
		"unknown":             {{"a", "lost half x", "lost half x"}, {"a", "lost half x y", "y"}},
		"half done, mended":   {{"a", "half x", "half x"}, {"a", "whole x", "half done"}, {"a only-new", "whole x", "whole"}},
		"by a key":            {{"a key", "x y", "x y"}, {"a key", "y z", "z"}, {"a key", "x", ""}},
		"a key added later":   {{"a", "x y", "x y"}, {"a key", "y z", asks}, {"a key only-new", "y z", "z"}},
		"a key that is twice": {{"a key", "x y x", `the key item is "x" in both row 2 (x) and row 4 (x)`}},
	} {
		t.Run(name, func(t *testing.T) {
			b := &books{T: t}
			for i, step := range steps {
				flags := strings.Fields(step[0])
				order := sheet.Order{File: flags[0] + ".csv", Again: slices.Contains(flags, "again"), OnlyNew: slices.Contains(flags, "only-new")}
				if slices.Contains(flags, "key") {
					order.Key = []string{"item"}
				}
				got := b.pass(order, []byte("item\n"+strings.ReplaceAll(step[1], " ", "\n")))
				if isError := strings.Contains(got, ":"); got != step[2] && (!isError || step[2] == "" || !strings.Contains(got, step[2])) {
					t.Fatalf("step %d gave %q, want %q", i+1, got, step[2])
				}
			}
		})
	}
}

func TestAnEmptyKeyIsRefused(t *testing.T) {
	t.Parallel()
	got := (&books{T: t}).pass(sheet.Order{File: "a.csv", Key: []string{"No"}}, []byte("No,item\n1,x\n,y"))
	rig.Contains(t, got, "the key No is empty in row 3 (y)")
}

func TestResultsWorkAsInputWithNoRecords(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"a.results.csv", "a.results.xlsx"} {
		b := &books{T: t}
		b.pass(sheet.Order{File: "a.csv"}, []byte("item;outcome\n2.50;done\nbad;done\n=1+1;\nlost;\n007;"))
		results := b.last.Results(nil)
		rig.Contains(t, fmt.Sprint(results.Columns, results.Rows), "[item outcome outcome 2 reason run of enter]", "[bad done rejected no bad 1]")
		results.Rows[1][0] = "mended"
		content, err := results.Encode(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, books := range []*books{b, {T: t}} {
			if got := books.pass(sheet.Order{File: name}, content); got != "mended" {
				t.Errorf("%s gave %q", name, got)
			}
			rig.Contains(t, fmt.Sprint(books.last.Results(nil).Rows), "[[2.50 done done  1] [mended done done  1] [=1+1  done  1] [lost  unknown", "[007  done")
		}
	}
}

func TestRowsThatFailAlikeAreHopeless(t *testing.T) {
	t.Parallel()
	for items, want := range map[string]bool{"bad1 badx bady": true, "bad1 bad2 x bad3": false, "bad1 half1 bad2": false, "lost1 bad lost2": true} {
		b, hopeless := &books{T: t}, false
		b.pass(sheet.Order{File: "a.csv"}, []byte("item\n"+strings.ReplaceAll(items, " ", "\n")))
		var streak sheet.Streak
		for _, row := range b.last.Rows {
			hopeless = streak.Add(row) || hopeless
		}
		if hopeless != want {
			t.Errorf("%s: got %t", items, hopeless)
		}
	}
}
