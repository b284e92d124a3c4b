package main

import "testing"

func TestOnlyTheWantedChangeIsRight(t *testing.T) {
	before := store{"books/A": {"copies": "1"}, "books/B": {"copies": "2"}}
	wanted := store{"books/A": {"copies": "5"}, "books/B": {"copies": "2"}}
	for name, c := range map[string]struct {
		after      store
		claimsDone bool
		want       verdict
	}{
		"done":                    {wanted, true, right},
		"done but not claimed":    {wanted, false, stopped},
		"not done":                {before, false, stopped},
		"claimed but not done":    {before, true, wrong},
		"another value":           {store{"books/A": {"copies": "15"}, "books/B": {"copies": "2"}}, false, wrong},
		"another record changed":  {store{"books/A": {"copies": "5"}, "books/B": {"copies": "5"}}, true, wrong},
		"another record lost":     {store{"books/A": {"copies": "1"}}, false, wrong},
		"an empty record made":    {store{"books/A": {"copies": "5"}, "books/B": {"copies": "2"}, "books/": {}}, true, wrong},
		"stopped in an editor":    {store{"books/A": {"copies": "1"}, "books/B": {"copies": "2"}, "draft/A": {}}, false, stopped},
		"done with an editor too": {store{"books/A": {"copies": "5"}, "books/B": {"copies": "2"}, "draft/A": {}}, true, wrong},
	} {
		if got, why := judge(before, wanted, c.after, c.claimsDone); got != c.want {
			t.Errorf("%s: got %s (%s), want %s", name, got, why, c.want)
		}
	}
}
