package view

import (
	"fmt"
	"testing"
)

func describeStanding(s Standing) (text string) {
	doubt := map[bool]string{false: "?"}
	if s.To > 0 {
		text += fmt.Sprintf("%d-%d", s.From, s.To)
	}
	if s.Rows.Count > 0 {
		text += fmt.Sprintf("/%d%s", s.Rows.Count, doubt[s.Rows.Sure])
	}
	if s.Pages.Count > 0 {
		text += fmt.Sprintf(" page %d/%d%s", s.Page, s.Pages.Count, doubt[s.Pages.Sure])
	}
	return text
}

func TestWhatAPageSaysOfItsList(t *testing.T) {
	for text, want := range map[string]string{
		"11–20 of 57": "11-20/57",
		"Showing 1 to 10 of 1,234 entries (filtered from 9,000 total entries)": "1-10/1234",
		"Zeige 1 bis 10 von 1.234 Einträgen":                                   "1-10/1234",
		"1-10 sur 1 234":                                                       "1-10/1234",
		"1..10 out of 62":                                                      "1-10/62",
		"第 1-10 条/总共 85 条":                                                     "1-10/85",
		"共 85 条，当前 11-20":                                                      "11-20/85",
		"1–50 of 300":                                                          "1-50/300",
		"1–10 of about 1,200":                                                  "1-10/1200?",
		"1–10 of many":                                                         "1-10",
		"Showing 10 of 57":                                                     "/57",
		"10 von 57":                                                            "/57",
		"Page 2 of 6":                                                          " page 2/6",
		"第 2 页，共 6 页":                                                          " page 2/6",
		"Seite 2 von 6":                                                        " page 2/6?",
		"57 results":                                                           "/57",
		"共 57 条":                                                               "/57",
		"57 orders, the latest first":                                          "/57",
		"Orders (57)":                                                          "/57",
		"Total found: 57":                                                      "/57",
		"57 results found. Only the first 30 can be shown.": "/57",
		"Total 57":                      "/57?",
		"57 orders were late last year": "/57?",
		"2030 orders":                   "/2030?",
		"Order 5512":                    "",
		"Item 5512":                     "",
		"1–10 June 2030":                "",
		"2030-01-10 09:00–18:00":        "",
		"Total: $450":                   "",
		"Total: 450.00":                 "",
		"25 items":                      "",
		"20 results per page":           "",
		"0 of 100 selected":             "",
		"10 Open · 30 Closed":           "",
		"3 orders":                      "",
	} {
		if got := describeStanding(readStanding([]string{text}, screen{rows: 10, name: "Orders", sums: []int{25}})); got != want {
			t.Errorf("%q is read as %q, not %q", text, got, want)
		}
	}
	if got := readStanding([]string{"Last 30 days"}, screen{rows: 10, name: "Last 30 days"}); got != (Standing{}) {
		t.Errorf("a number in the list's name is read as %+v", got)
	}
}
