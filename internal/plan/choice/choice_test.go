package choice

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"errand/model"
)

type replies []model.Reply

func (r *replies) Chat(context.Context, model.Request) (model.Reply, error) {
	reply := (*r)[0]
	*r = (*r)[1:]
	return reply, nil
}

func saying(text string) model.Reply { return model.Reply{Message: model.Message{Content: text}} }

func TestOddsAreReadFromOneTokenOrElseFromTheAnswer(t *testing.T) {
	question := Question{Options: []Option{{Word: "draft"}, {Word: "delete"}}}
	for want, m := range map[string]replies{
		"[0.75 0.25]": {{Odds: map[string]float64{"draft": 0.4, " Draft": 0.2, "del": 0.2, "d": 0.1, "The": 0.1}}},
		"[0.00 1.00]": {saying("Delete.")},
		"[1.00 0.00]": {{Odds: map[string]float64{"<think>": 0.99, "delete": 0.01}}, saying(`{"answer": "draft"}`)},
	} {
		if odds, err := question.Ask(t.Context(), &m, "x"); err != nil || fmt.Sprintf("%.2f", odds) != want {
			t.Errorf("got %.2f, %v, and not %s", odds, err, want)
		}
	}
	if _, err := question.Ask(t.Context(), &replies{saying("Well"), saying("neither")}, "x"); !errors.Is(err, ErrNoAnswer) {
		t.Errorf("got %v for no answer", err)
	}
}
