package learn

import (
	"slices"

	"errand/internal/data/sense"
	"errand/internal/workflow"
)

// joinAroundSignIn makes one list of each move's steps, in which those that sign in are a group.
func (l *learner) joinAroundSignIn(written []workflow.Steps) (steps workflow.Steps) {
	from, to := l.signIn()
	for i, own := range written {
		switch {
		case i == from:
			steps = append(steps, workflow.Step{Note: "Sign in, if the site asks", If: &workflow.Condition{Target: own[0].Target}, Steps: own})
		case i > from && i < to:
			steps[len(steps)-1].Steps = append(steps[len(steps)-1].Steps, own...)
		default:
			steps = append(steps, own...)
		}
	}
	return steps
}

func (l *learner) signsIn(m *move) bool {
	from, to := l.signIn()
	return from >= 0 && slices.Contains(l.moves[from:to], m)
}

// signIn returns the moves that fill in and send a form with a password, on one page or two. They
// are not needed on a day when the browser is still signed in.
func (l *learner) signIn() (from, to int) {
	at := slices.IndexFunc(l.moves, func(m *move) bool { return m.target != nil && m.target.Password && m.is("type", "set") })
	if at < 0 {
		return -1, -1
	}
	for from = at; from > 0 && l.moves[from-1].fills(); {
		from--
	}
	for to = at; to < len(l.moves) && l.moves[to].fills(); {
		to++
	}
	if user := slices.IndexFunc(l.moves[max(0, from-2):from], func(m *move) bool {
		return m.is("type", "set") && m.harmless() && (sense.Shares(m.target.Name, "username") || sense.Shares(m.target.Name, "email"))
	}); from == at && user >= 0 {
		from = max(0, from-2) + user
	}
	if to == len(l.moves) || !l.moves[to].harmless() || l.InPlace {
		return -1, -1
	}
	// The link that leads to the form is not there either.
	if before := l.moves[max(0, from-1)]; before.is("click") && slices.Equal(sense.Commands(before.target.Name), []string{"login"}) {
		from--
	}
	return from, to + 1
}
