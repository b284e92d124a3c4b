package workflow_test

import (
	"fmt"
	"strings"
	"testing"

	"errand/internal/data/extract"
	"errand/internal/rig"
	"errand/internal/workflow"
)

func TestColumnsAreMatchedToParameters(t *testing.T) {
	t.Parallel()
	w := &workflow.Workflow{Name: "order", Params: map[string]workflow.Param{
		"name":          {Description: "客户名称"},
		"quantity":      {Type: "integer", Description: "数量"},
		"email_address": {Example: "ann@example.com", Default: "none@example.com"},
	}}
	for _, c := range []struct {
		file   string
		chosen map[string]string
		want   []string
	}{
		{"NAME, Quantity ,E-Mail Address\nBo,2,b@x.org", nil, []string{`"name":"Bo"`, `"quantity":2`, "b@x.org", "!Not used"}},
		{"Full name,Qty,E-mail,Note\nBo,2,b@x.org,hi", nil, []string{`quantity ← the column "Qty"`, "b@x.org", `Not used: "Note"`}},
		{"客户,数量（件）\n李,2", nil, []string{`"name":"李"`, `"quantity":2`, "email_address ← its default"}},
		{"Company name,Name,Quantiy\nAcme,Bo,2", nil, []string{`"name":"Bo"`, `"quantity":2`}},
		{"Name,Quantities,Address\nBo,2,1 High St", nil, []string{`Not used: "Address"`}},
		{"Customer name,Amount qty\nname,2", nil, []string{`"name":"name"`}},
		{"Company name,Contact name,Qty\nAcme,Bo,2", nil, []string{`name could be any of the columns "Company name", "Contact name"`}},
		{"Company name,Contact name,Qty\nAcme,Bo,2", map[string]string{"name": "contact name"}, []string{`"name":"Bo"`}},
		{"Name,Name,Qty\nAnn,Bo,2", nil, []string{`several columns "Name"`}},
		{"Name quantity\nBo", nil, []string{"could be name or quantity"}},
		{"Old name,Qty\nBo,2", nil, []string{`no column for name (its unused columns are "Old name")`}},
		{"Name,Qty\nBo,2", map[string]string{"name": "Who"}, []string{`no column "Who"`}},
		{"Name,Qty\nBo,2", map[string]string{"Qty": "quantity"}, []string{`no parameter "Qty"`}},
		{"Name,Qty\n,2", nil, []string{"rows.csv:2: name is empty"}},
		{"Name;Qty\nBo;1.200", nil, []string{"may mean"}},
	} {
		t.Run(strings.SplitN(c.file, "\n", 2)[0], func(t *testing.T) {
			table, err := extract.Parse([]byte(c.file), "rows.csv", extract.LoadOptions{Expect: w.ColumnNames(c.chosen)})
			if err != nil {
				t.Fatal(err)
			}
			matching, err := w.Match(table, nil, c.chosen)
			got := fmt.Sprint(err)
			if err == nil {
				row := matching.Bind()[0]
				got = fmt.Sprintln(matching, workflow.Inline(row.Params), row.Err)
			}
			rig.Contains(t, got, c.want...)
		})
	}
}
