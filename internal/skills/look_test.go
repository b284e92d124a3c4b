package skills_test

import (
	"bytes"
	"context"
	"os"
	"strings"
	"testing"

	"errand/model"
)

// eyes stands in for a vision model. It gives each question the odds of a yes that believes returns.
func eyes(t *testing.T, believes func(question string, ofCard, isTrue bool) float64) (chat setting, cardQuestions *int) {
	card, err := os.ReadFile("pictures/card/card.png")
	statements, _ := os.ReadFile("pictures/card/card.txt")
	if err != nil {
		t.Fatal(err)
	}
	cardQuestions = new(0)
	return setting{Chat: func(_ context.Context, request model.Request) (model.Reply, error) {
		question, ofCard := request.Messages[len(request.Messages)-1].Content, bytes.Equal(request.Messages[1].Images[0], card)
		if ofCard {
			*cardQuestions++
		}
		yes := believes(question, ofCard, bytes.Contains(statements, []byte("true: "+strings.Split(question, `"`)[1])))
		if yes == 1 { // as from a server that tells no odds
			return model.Reply{Message: model.Message{Content: "**Yes**, it is"}, Cut: true}, nil
		}
		return model.Reply{Message: model.Message{Content: " Yes."}, Odds: map[string]float64{" Yes": yes, " No": 1 - yes}}, nil
	}}, cardQuestions
}

func oddsOf(isTrue bool) float64 {
	if isTrue {
		return 1
	}
	return 0
}

func TestAVisualCheckPassesOnlyOnASureYes(t *testing.T) {
	t.Parallel()
	sharp, cardQuestions := eyes(t, func(question string, ofCard, isTrue bool) float64 {
		if strings.Contains(question, "blurred") {
			return 0.8
		}
		return oddsOf(ofCard && isTrue || strings.Contains(question, "drawing"))
	})
	u := newUser(t, sharp, canvas)
	u.do("navigate", args{"url": u.site.URL})
	u.sees(u.do("look", args{"expect": "There is a drawing."}), "finds that this is so")
	once := *cardQuestions
	u.refused("look", args{"expect": "There is a zebra."}, "not so: There is a zebra.")
	u.refused("look", args{"expect": "It is blurred."}, "not sure")
	u.refused("look", args{"expect": "It is.", "question": "Is it?"}, "either")
	if once == 0 || *cardQuestions != once {
		t.Errorf("the test picture took %d questions, and then %d more", once, *cardQuestions-once)
	}
}

func TestAWeakVisionModelPassesNoCheck(t *testing.T) {
	t.Parallel()
	for name, believes := range map[string]func(question string, ofCard, isTrue bool) float64{
		"yes to everything": func(string, bool, bool) float64 { return 1 },
		"misreads a digit": func(question string, ofCard, isTrue bool) float64 {
			return oddsOf(isTrue || !ofCard || strings.Contains(question, "7308"))
		},
		"no to all of the test picture": func(_ string, ofCard, _ bool) float64 { return oddsOf(!ofCard) },
	} {
		t.Run(name, func(t *testing.T) {
			weak, _ := eyes(t, believes)
			u := newUser(t, weak, canvas)
			u.do("navigate", args{"url": u.site.URL})
			for range 2 {
				u.refused("look", args{"expect": "There is a zebra."}, "too weak for a check")
			}
		})
	}
}
