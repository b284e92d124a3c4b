package workflow_test

import (
	"strings"
	"testing"
	"time"

	"errand/internal/rig"
	"errand/internal/workflow"
)

func TestValuesAreTakenAsPeopleWriteThem(t *testing.T) {
	tomorrow := time.Now().AddDate(0, 0, 1).Format(time.DateOnly)
	date, moment, number := workflow.Param{Type: "date"}, workflow.Param{Type: "datetime"}, workflow.Param{Type: "number"}
	sizes := []string{"Small", "Large"}
	for _, c := range []struct {
		param       workflow.Param
		given, want string // a refusal begins with "!"
	}{
		{date, "5 March 2031", "2031-03-05"},
		{date, "Mar 5th, 2031", "2031-03-05"},
		{date, "2031年3月5日", "2031-03-05"},
		{date, "25/12/2031", "2031-12-25"},
		{date, "明天", tomorrow},
		{date, "05/06/2031", "!can be read in one way"},
		{workflow.Param{Type: "date", Example: "14/03/2031"}, "05/06/2031", "2031-06-05"},
		{workflow.Param{Type: "date", Example: "03/14/2031"}, "05/06/2031", "2031-05-06"},
		{workflow.Param{Type: "date", Example: "2031-03-14"}, "05/06/2031", "!can be read in one way"},
		{date, "2031-02-30", "!must be a date"},
		{date, "2031-03-05 09:30", "!must be a date"},
		{moment, "5 March 2031, 4:45 pm", "2031-03-05 16:45"},
		{moment, "2031-03-05T00:00", "2031-03-05 00:00"},
		{moment, "tomorrow 9:30", tomorrow + " 09:30"},
		{moment, "2031年3月5日 下午3:20", "2031-03-05 15:20"},
		{moment, "2031-03-05", "!a date and a time"},
		{number, "1,234.50", "1234.5"},
		{number, "12,5", "12.5"},
		{number, "02134", "02134"},
		{number, "1,234", "!must be a number"},
		{number, "15%", "!must be a number"},
		{workflow.Param{Type: "integer"}, "2.5", "!a whole number"},
		{workflow.Param{Type: "boolean"}, "Yes", "true"},
		{workflow.Param{Type: "boolean"}, "maybe", "!yes or no"},
		{workflow.Param{Type: "text"}, "one\r\ntwo", "one\ntwo"},
		{workflow.Param{Choices: sizes}, " large", "Large"},
		{workflow.Param{Choices: sizes}, "Huge", "!one of Small, Large"},
		{workflow.Param{Type: "choice", Choices: sizes}, "Huge", "Huge"},
		{workflow.Param{Type: "file"}, "types_test.go", "types_test.go"},
		{workflow.Param{Type: "file"}, "learn", "!no such file"},
	} {
		got, err := c.param.Check(c.given)
		if refusal, refused := strings.CutPrefix(c.want, "!"); refused {
			if err == nil || !strings.Contains(err.Error(), refusal) {
				t.Errorf("%s %q gave %v, %v; want an error with %q", c.param.Type, c.given, got, err, refusal)
			}
			continue
		}
		again, _ := c.param.Check(got)
		if err != nil || workflow.Text(got) != c.want || again != got {
			t.Errorf("%s %q gave %v, %v, and then %v; want %q", c.param.Type, c.given, got, err, again, c.want)
		}
	}
}

func TestADefaultIsChosenAndTakenAwayAgain(t *testing.T) {
	w, err := workflow.Parse("x.yaml", []byte(head+"# mine\nparams:\n  n: {type: number, example: 3}\n"+step))
	if err != nil {
		t.Fatal(err)
	}
	if _, err := w.WithDefaults(map[string]any{"n": "many"}); err == nil {
		t.Error("a default of the wrong type was taken")
	}
	if w, err = w.WithDefaults(map[string]any{"n": 3}); err != nil {
		t.Fatal(err)
	}
	rig.Contains(t, string(w.Source), "# mine", "default: 3", "!example:")
	if w, err = w.WithDefaults(map[string]any{"n": nil}); err != nil {
		t.Fatal(err)
	}
	rig.Contains(t, string(w.Source), "!default", "example:")
}
