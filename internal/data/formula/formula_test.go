package formula

import (
	"fmt"
	"strings"
	"testing"
)

func TestWorkIsBounded(t *testing.T) {
	for expression, wanted := range map[string]string{
		`map(filter(rows, .n in [1, 3]), ({n: .n * 2}))`:      "[map[n:2] map[n:6]]",
		`sum(sortBy(rows, -.n)[:2], .n) + count(1..9, # > 7)`: "7",
		`let r = 1..50000; all(r, all(r, # > 0))`:             "more than 5000000 steps",
		`reduce(1..60, [#acc, #acc], 0)`:                      "more than 5000000 steps",
		`let a = repeat("x", 500000); map(1..9999, a)`:        "more than 5000000 steps",
		`reduce(1..60, #acc + #acc, "x")`:                     "memory budget exceeded",
	} {
		program, err := Compile(expression)
		if err != nil {
			t.Fatal(err)
		}
		value, err := program.Run(map[string]any{"rows": []any{map[string]any{"n": 1}, map[string]any{"n": 2}, map[string]any{"n": 3}}})
		if err == nil && fmt.Sprint(value) != wanted || err != nil && (!strings.Contains(wanted, " ") || !strings.Contains(err.Error(), wanted)) {
			t.Errorf("%s: got %.100v, %v", expression, value, err)
		}
	}
}

func TestEachRunHasItsOwnSteps(t *testing.T) {
	program, err := Compile(`len([text])`)
	for i := 0; i < 10 && err == nil; i++ {
		_, err = program.Run(map[string]any{"text": strings.Repeat("x", maxSteps*stepBytes/8)})
	}
	if err != nil {
		t.Error(err)
	}
}
