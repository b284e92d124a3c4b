package engine_test

import (
	"testing"

	"errand/internal/engine"
	"errand/internal/rig"
)

func TestParametersTakeTheirTypesAndNamesFromTheForm(t *testing.T) {
	t.Parallel()
	site := rig.NewSite(t, map[string]string{"/": `<form id=f>
		<label>Crates <input type=number name=n></label> <label>到货日期 <input name=arrivalDate></label>
		<label>Leaves <input type=date name=leaves></label> <label>Size <select name=size><option>Small<option>Large</select></label>
		<label>Remarks <textarea name=remarks></textarea></label></form>
		<button onclick="commit(JSON.stringify([...new FormData(f).values()]))">Save</button>`})
	d := newDesk(t)
	d.call("navigate", "url", site.URL)
	d.call("type", "target", "[name=n]", "text", "12")
	d.call("type", "target", "[name=arrivalDate]", "text", "14/03/2031")
	d.call("type", "target", "[name=leaves]", "text", "20/03/2031")
	d.call("select_option", "target", "[name=size]", "values", []string{"Large"})
	d.call("type", "target", "[name=remarks]", "text", "Keep dry")
	d.call("click", "target", "button")
	told, err := d.session.SaveCalls(t.Context(), engine.Saving{Name: "deliver", Defaults: []string{"remarks"}})
	if err != nil {
		t.Fatal(err)
	}
	rig.Contains(t, told, "arrival_date (date), crates (number), leaves (date), remarks (text), size (choice)",
		"Each run must give arrival_date, crates, leaves, size.")
	rig.Contains(t, d.source("deliver"), "description: 到货日期", "choices: [Small, Large]")

	d.failed(d.replay("deliver", map[string]any{"crates": "a few"}), "crates is \"a few\"", "needs the parameter size")
	d.done(d.replay("deliver", map[string]any{"crates": "3", "arrival_date": "June 5, 2031", "leaves": "07/06/2031", "size": "small"}), 0)
	d.reported(site, `["12","14/03/2031","2031-03-20","Large","Keep dry"]`, `["3","05/06/2031","2031-06-07","Small","Keep dry"]`)
}
