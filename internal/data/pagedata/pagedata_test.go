package pagedata

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

var now = time.Date(2030, 3, 20, 12, 0, 0, 0, time.UTC)

// refined gives the second column of a table whose rows are a, b and c, after Refine with the values under "v".
func refined(t *testing.T, at time.Time, cells, values string, others ...string) string {
	t.Helper()
	var rows [][]string
	var records []string
	for i, value := range strings.Split(values, "|") {
		name := string(rune('a' + i))
		rows = append(rows, []string{name, strings.Split(cells, "|")[i]})
		for _, other := range others {
			value += `, "w": ` + strings.Split(other, "|")[i]
		}
		records = append(records, fmt.Sprintf(`{"name": %q, "inner": {"v": %s}}`, name, value))
	}
	slices.Reverse(records) // the page sorts them itself
	Refine(rows, Read([]byte("[" + strings.Join(records, ",") + "]"))[0].Records, at)
	var got []string
	for _, row := range rows {
		got = append(got, row[1])
	}
	return strings.Join(got, "|")
}

func TestExactValuesReplaceWhatTheScreenHasCutOrRounded(t *testing.T) {
	for _, c := range [][3]string{
		{"Leave it by…|Short|N/A", `"Leave it by the\nback door"|"Short"|null`, "Leave it by the\nback door|Short|N/A"},
		{"0x12…ef|0x34…cd", `"0x12abcdef"|"0x34abcdcd"`, "0x12abcdef|0x34abcdcd"},
		{"$1,200.46|-$3.10", `1200.456|-3.1`, "1200.456|-3.1"},
		{"1.200,46 €|3,10 €", `1200.456|3.1`, "1200.456|3.1"},
		{"$2.46|€3.10", `2.456|3.1`, "$2.456|€3.1"},
		{"1.2k|950|3M", `1234|950|3012345`, "1234|950|3012345"},
		{"12%|7%", `0.1234|0.07`, "0.1234|0.07"},
		{"12%|7%", `12.34|7`, "12.34%|7%"},
		{"5 Mar 2030|Mar 7", `"2030-03-05"|"2030-03-07"`, "2030-03-05|2030-03-07"},
		{"5. März 2030|7. Okt. 2029", `"2030-03-05"|"2029-10-07"`, "2030-03-05|2029-10-07"},
		{"2030年3月5日 14:07|2030年3月7日 09:00", `"2030-03-05T14:07:31Z"|"2030-03-07T09:00:00Z"`, "2030-03-05T14:07:31Z|2030-03-07T09:00:00Z"},
		{"3/5/30, 2:07 PM|3/7/30, 9:00 AM", `1898950051|1899104400000`, "2030-03-05T14:07:31Z|2030-03-07T09:00:00Z"},
		{
			"vor 2 Stunden|gestern|vor 3 Tagen|vor 9 Tagen", `"2030-03-20T10:00:00Z"|"2030-03-19T10:00:00Z"|"2030-03-17T10:00:00Z"|"2030-03-11T10:00:00Z"`,
			"2030-03-20T10:00:00Z|2030-03-19T10:00:00Z|2030-03-17T10:00:00Z|2030-03-11T10:00:00Z",
		},
	} {
		if got := refined(t, now, c[0], c[1]); got != c[2] {
			t.Errorf("%s with %s gives %q, not %q", c[0], c[1], got, c[2])
		}
	}
}

func TestTheScreenStaysUnlessOneFieldAgreesInEveryRow(t *testing.T) {
	for _, c := range [][]string{
		{"$12.50|$3.00", `12.5|3`},
		{"007|012", `7|12`},
		{"0.30|0.10", `0.30000000000000004|0.1`},
		{"12.35|9.99", `12.345|8.321`},
		{"12.50|3.00", `1250|300`},
		{"Leave it…|Ring the…", `"Leave it there"|"Knock on the door"`},
		{"5 Mar 2030|7 Mar 2030", `"2030-03-05"|"2030-04-07"`},
		{"5 boxes|7 boxes", `"2030-03-05"|"2030-03-07"`},
		{"5 Mar|7 Mar", `"2030-03-05T09:00:00Z"|"2030-03-07T09:00:00Z"`, `"2030-03-05T11:00:00Z"|"2030-03-07T11:00:00Z"`},
		{"12|7", `12.3|7.1`, `12|7`},
		{"Mill|Yard|Dock 2|Shed 2|Barn 2", `"2030-03-19"|"2030-03-18"|"2030-02-01"|"2030-01-30"|"2030-01-29"`},
		{"Open|", `"Open"|"Closed"`},
	} {
		if got := refined(t, now, c[0], c[1], c[2:]...); got != c[0] {
			t.Errorf("%s with %s has become %q", c[0], c[1:], got)
		}
	}
}

func TestAnInstantKeepsTheDayThatTheScreenShows(t *testing.T) {
	east := now.In(time.FixedZone("", 8*3600))
	got := refined(t, east, "6 Mar 2030|7 Mar 2030", `"2030-03-05T23:30:00Z"|"2030-03-07T01:00:00Z"`)
	if want := "2030-03-06T07:30:00+08:00|2030-03-07T09:00:00+08:00"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestWhatAnAnswerSaysOfItsList(t *testing.T) {
	const rows = `[{"id": 1, "price": 20}, {"id": 2, "price": 25}]`
	for answer, want := range map[string]string{
		`{"items": ROWS, "totalItems": 9}`:                                      "9 false",
		`{"data": ROWS, "meta": {"total": 9, "page": 1}}`:                       "9 false",
		`{"count": 9, "next": "/?page=2", "results": ROWS}`:                     "9 false",
		`{"data": ROWS, "recordsTotal": 90, "recordsFiltered": 9}`:              "9 false",
		`{"data": {"all": {"edges": ROWS, "pageInfo": {"hasNextPage": true}}}}`: "0 true",
		`{"items": ROWS, "total": 45, "page": 1}`:                               "0 false",
		`{"items": ROWS, "total": 99}`:                                          "0 false",
		`{"items": ROWS, "count": 2, "page": 1, "has_more": false}`:             "0 false",
		`{"items": ROWS, "totalItems": -1}`:                                     "0 false",
	} {
		set := Read([]byte(strings.Replace(answer, "ROWS", rows, 1)))[0]
		if got := fmt.Sprint(set.Total, set.More); got != want || len(set.Records) != 2 {
			t.Errorf("%s says %s, not %s", answer, got, want)
		}
	}
}

func FuzzRefine(f *testing.F) {
	f.Add(`[{"a": "x", "b": 1.25}, {"a": "y", "b": "2030-03-05"}]`, "x", "1.3")
	f.Fuzz(func(t *testing.T, answer, first, second string) {
		for _, set := range Read([]byte(answer)) {
			rows := [][]string{{first, second}, {"y", second}}
			if gains := Refine(rows, set.Records, now); len(gains) == 0 && (rows[0][0] != first || rows[1][1] != second) {
				t.Errorf("cells have changed without a word: %q", rows)
			}
		}
	})
}
