package learn

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/guard/secret"
	"errand/internal/guard/site"
	"errand/internal/page/trace"
	"errand/internal/workflow"
)

// signIn is one signing in. Its moves are the clicks that led to the form, and those that filled it in and sent it.
// They are no part of the chore: a run does them whenever the site asks.
type signIn struct {
	// lands is the address where it ended, if that will be the same on any day.
	lands string
}

func (l *learner) signsIn(m *move) bool { return m.signIn != nil }

// separateSignIns marks the moves of each signing in, and drops those that only its day needed.
func (l *learner) separateSignIns() {
	if l.InPlace {
		return
	}
	all := slices.Clone(l.moves)
	l.moves = slices.DeleteFunc(l.moves, func(m *move) bool { return m.is("wait_for") })
	defer l.restoreWaits(all)
	for at := 0; at < len(l.moves); at++ {
		from, to, found := l.signInAround(at)
		if !found {
			continue
		}
		end := l.endOfSecondFactor(to)
		group := &signIn{lands: l.landing(from, l.moves[end-1].Trace.To)}
		for _, m := range l.moves[from:to] {
			m.signIn = group
		}
		l.bindAccount(l.moves[from:to])
		l.moves = slices.Delete(l.moves, to, end) // a code is good only once, and a run sees to it by itself
		at = to - 1
		if l.wasTurnedAway(from-1, to) {
			l.moves, at = slices.Delete(l.moves, from-1, from), at-1
		}
	}
}

// restoreWaits puts back among the moves the waits of the chore itself. One for the form is not, and nor is one for
// the greeting after it, where the next step waits for its own target.
func (l *learner) restoreWaits(all []*move) {
	acts := l.moves
	l.moves = nil
	next := 0
	for _, m := range all {
		if next < len(acts) && m == acts[next] {
			l.moves, next = append(l.moves, m), next+1
			continue
		}
		forSignIn := next < len(acts) && (acts[next].signIn != nil || next > 0 && acts[next-1].signIn != nil && acts[next].target != nil)
		if m.is("wait_for") && !forSignIn {
			l.moves = append(l.moves, m)
		}
	}
}

// leavesFormOpen is true for a move after the password that has not sent the form yet, given the move after it.
func (m *move) leavesFormOpen(next *move) bool {
	stays := m.Trace.From == m.Trace.To && !m.Trace.Loaded && m.harmless()
	onlyToggles := m.is("click") && stays && !guard.NamesSigningIn(m.target.Name) && next.is("click") && guard.NamesSigningIn(next.target.Name)
	return m.fills() || m.is("press_key") && m.text("key") == "Tab" || onlyToggles
}

// signInAround returns the moves of the sign-in whose password a move gives, if it does.
func (l *learner) signInAround(at int) (from, to int, found bool) {
	m := l.moves[at]
	values, _ := m.Args["values"].(map[string]any)
	from, to = at, at+1
	switch {
	case m.is("login"), m.is("submit_form") && slices.ContainsFunc(slices.Collect(maps.Keys(values)), guard.NamesPassword):
	case m.target != nil && m.target.Password && m.is("type", "set"):
		for to < len(l.moves) && l.moves[to-1].leavesFormOpen(l.moves[to]) {
			to++
		}
		from = l.startOfForm(at)
	default:
		return 0, 0, false
	}
	// A form that signs up or changes a password is a write, and often asks for the password twice.
	passwords := 0
	for _, m := range l.moves[from:to] {
		if m.target != nil && m.target.Password && m.is("type", "set") {
			passwords++
		}
	}
	sends := l.moves[to-1]
	presses := sends.is("click", "press_key", "login", "submit_form") || sends.submits()
	if passwords > 1 || !presses || !sends.harmless() || sends.wrote() {
		return 0, 0, false
	}
	return l.startOfLeads(from), to, true
}

func (m *move) wrote() bool { return slices.ContainsFunc(m.Trace.Writes, trace.Write.Happened) }

// startOfForm is the first move that fills in the form whose password a move types, on that page or the one before.
func (l *learner) startOfForm(password int) int {
	from, named := password, false
	for ; from > 0; from-- {
		before := l.moves[from-1]
		sameForm := before.target != nil && before.target.Dialog == l.moves[password].target.Dialog
		if before.signIn != nil || !before.fills() || !sameForm || named && !l.moves[from].sharesPlace(before) {
			break
		}
		named = named || !before.target.Checkable
	}
	if named {
		return from
	}
	// The page before has had the name, and perhaps a box to tick.
	for first := from - 1; first >= max(0, from-3) && l.moves[first].signIn == nil && l.moves[first].harmless(); first-- {
		m := l.moves[first]
		if m.is("type", "set") && !m.target.Checkable && (guard.NamesAccount(m.target.Name) || guard.IsSignInAddress(m.Trace.From)) {
			return first
		}
		if m.wrote() || !m.is("click", "press_key", "set") {
			break
		}
	}
	return from
}

// sharesPlace is true for two moves whose targets stand under one heading.
func (m *move) sharesPlace(other *move) bool {
	return m.target.Near == other.target.Near && m.target.Within == other.target.Within
}

// startOfLeads is the first of the clicks that only led to a form: the last before it, and those that opened a menu for
// that one or are named for signing in. A click on data is the chore's own, even if the site asked to sign in there.
func (l *learner) startOfLeads(form int) int {
	for from := form; ; from-- {
		if from == 0 {
			return from
		}
		m := l.moves[from-1]
		if !m.is("click") || m.signIn != nil || !m.harmless() || m.wrote() || m.inRow() || m.namedByData() || l.paramIn(m.target.Name) != nil {
			return from
		}
		stays := m.Trace.From == m.Trace.To
		bringsForm := from == form && (!stays || m.Trace.Opened)
		opensMenu := from < form && stays && guard.NamesSigningIn(l.moves[from].target.Name)
		alters := sense.Alters(m.target.Name) && !guard.NamesSigningIn(m.target.Name)
		if alters || !bringsForm && !opensMenu && !guard.NamesSigningIn(m.target.Name) && !guard.IsSignInAddress(m.Trace.From) {
			return from
		}
	}
}

// endOfSecondFactor returns the move after those that give a one-time code, or else the one at hand.
func (l *learner) endOfSecondFactor(at int) int {
	if at == len(l.moves) || !l.moves[at].is("type", "set") {
		return at
	}
	m := l.moves[at]
	if isKey := (secret.Secret{Name: nameIn(m.text("text"))}).IsTOTP(); !isKey && !guard.NamesOneTimeCode(m.target.Name+" "+m.target.Near) {
		return at
	}
	end := at + 1
	for end < len(l.moves) && l.moves[end-1].fills() && l.moves[end-1].Trace.To == m.Trace.From && l.moves[end].harmless() {
		end++
	}
	return end
}

// landing is the address where a sign-in ended. It is empty if that may depend on a value or on the day.
func (l *learner) landing(from int, address string) string {
	for _, m := range l.moves[:from] {
		if !m.is("navigate") && (m.target == nil || !m.target.Dismisses) || l.paramIn(m.text("url")) != nil {
			return ""
		}
	}
	rest := addressStart.ReplaceAllString(address, "")
	if site.Of(address) == "" || sense.HasDigit(rest) || strings.Contains(rest, "{{") || guard.IsSignInAddress(rest) || l.paramIn(rest) != nil {
		return ""
	}
	// The page that answers a form cannot be opened by its address.
	sends := l.moves[from:][max(0, slices.IndexFunc(l.moves[from:], func(m *move) bool { return m.Trace.To == address }))]
	if sends.Trace.Changes != nil && sends.Trace.Changes.Posted {
		return ""
	}
	return address
}

// wasTurnedAway is true for a press that sent nothing since the site asked to sign in, and that is done again afterwards.
func (l *learner) wasTurnedAway(at, after int) bool {
	if at < 0 || l.moves[at].harmless() || l.moves[at].wrote() || l.moves[at].target == nil || l.moves[at].submits() {
		return false
	}
	next := slices.IndexFunc(l.moves[after:], func(m *move) bool { return !m.harmless() })
	return next >= 0 && l.moves[after+next].sameTarget(l.moves[at])
}

// bindAccount settles what a sign-in types. The user name is the stored one or stands in the step, and is a parameter
// only if the teacher has made it one. A password that a recording has not read is the site's stored one, if there is any.
func (l *learner) bindAccount(moves []*move) {
	otherUser := false
	for _, m := range moves {
		m.eachEntry(func(text, label string) string {
			isPassword := guard.NamesPassword(label) || m.target != nil && m.target.Password
			if isPassword || l.secretIn(text) != "" {
				return text
			}
			stored := l.storedFor(m, secret.Secret.IsUsername)
			otherUser = otherUser || stored.Name != "" && stored.Value != text && guard.NamesAccount(label)
			if p := l.ownParam(text, label); p != nil {
				l.Defaults = append(slices.Clip(l.Defaults), cmp.Or(p.list, p.name))
				return text
			}
			if m.target == nil {
				return text
			}
			m.templated = true
			if stored.Name != "" && stored.Value == text {
				return secret.Reference(stored.Name)
			}
			return workflow.Literal(text)
		})
		if m.target == nil || !m.target.Password || m.text("text") != "" || !m.is("type") || otherUser {
			continue
		}
		if stored := l.storedFor(m, secret.Secret.IsPassword); stored.Name != "" && stored.Sites != "" {
			m.Args["text"] = secret.Reference(stored.Name)
		}
	}
}

// storedFor is the one stored secret with a role for the site of a move, or else one with no name.
func (l *learner) storedFor(m *move, hasRole func(secret.Secret) bool) secret.Secret {
	found := slices.DeleteFunc(slices.Clone(l.Secrets), func(stored secret.Secret) bool {
		return !hasRole(stored) || !stored.IsFor(m.Trace.From, l.moves[0].Trace.To)
	})
	if len(found) != 1 {
		return secret.Secret{}
	}
	return found[0]
}

// ownParam is the parameter that a text of a sign-in stands for, or nil. One that the chore itself enters or chooses is
// not, for to assign a ticket to someone else is not to sign in as them.
func (l *learner) ownParam(text, label string) *param {
	if l.Request != "" && len(l.Params) == 0 {
		return l.infer(text, label)
	}
	p := l.whole(text, label)
	// It is the account's if the chore has a parameter of its own with that value, or the password is one too.
	settlesIt := func(other *param) bool { return other != p && (other.text == text || other.hidden) }
	if p == nil || slices.ContainsFunc(l.params, settlesIt) {
		return p
	}
	for _, m := range l.moves {
		words := workflow.Inline(m.Args)
		if m.target != nil {
			words += workflow.Inline(m.target.Texts) + m.target.Name
		}
		if m.signIn == nil && sense.Holds(words, text) {
			return nil
		}
	}
	return p
}

// joinAroundSignIn makes one list of each move's steps, in which those of each signing in are a group.
func (l *learner) joinAroundSignIn(written []workflow.Steps) (steps workflow.Steps) {
	for i, m := range l.moves {
		follows := i > 0 && l.moves[i-1].signIn != nil
		if m.signIn == nil {
			// A site may ask one more thing before it lets go, such as whether to stay signed in.
			if follows && m.leavesSignIn() {
				written[i][0].Optional, written[i][0].Expect = true, nil
			}
			steps = append(steps, written[i]...)
			continue
		}
		if !follows || l.moves[i-1].signIn != m.signIn {
			steps = append(steps, workflow.Step{Note: "Sign in, if the site asks", SignIn: true, Lands: m.signIn.lands})
		}
		group, own := &steps[len(steps)-1], written[i][:len(written[i])-len(m.then)]
		for _, step := range own {
			step.Optional = m.target != nil && m.target.Checkable
			if !m.fills() {
				step.Expect = nil // the run judges for itself whether it is signed in
			}
			if step.Tool != "" {
				group.Steps = append(group.Steps, step)
			}
		}
		if last := &group.Steps[len(group.Steps)-1]; last.Save != "" || m.then != nil {
			steps = append(steps, readAfterSignIn(last, m)...)
		}
	}
	return steps
}

// readAfterSignIn takes over what a sign-in's step was to read from the page, which is wanted on any day.
func readAfterSignIn(step *workflow.Step, m *move) (steps workflow.Steps) {
	if step.Save != "" {
		steps, step.Save = workflow.Steps{{Tool: "browser_snapshot", Save: step.Save}}, ""
	}
	return append(steps, m.then...)
}

// leavesSignIn is true for a button that leads from the pages for signing in to the site itself.
func (m *move) leavesSignIn() bool {
	return m.is("click") && m.target.Role == "button" && m.harmless() && !m.wrote() && !m.inRow() &&
		guard.IsSignInAddress(m.Trace.From) && !guard.IsSignInAddress(m.Trace.To)
}
