package learn

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/guard/secret"
	"errand/internal/workflow"
)

// isStored is false for a name that the journal has in the place of a password that nobody declared.
func (l *learner) isStored(name string) bool {
	return slices.ContainsFunc(l.Secrets, func(stored secret.Secret) bool { return stored.Name == name })
}

// secretIn returns a text with its secrets as references, or is empty if it has none.
func (l *learner) secretIn(text string) string {
	if l.isStored(text) {
		return secret.Reference(text)
	}
	if strings.Contains(text, "{{secret.") {
		return text
	}
	return ""
}

// enterSecret writes a text that has references. It tells of one that may stand for the person's own words.
func (l *learner) enterSecret(text, label string, intoPassword bool) string {
	if p := l.whole(text, label); p != nil && p.hidden {
		p.uses++
		return p.slot()
	}
	isPassword := secret.Secret{Name: nameIn(text)}.IsPassword()
	if nameIn(text) == "" || isPassword && !intoPassword {
		l.warn("%q is given %q, which types a secret: if your text only had the same word, write that in its place", label, text)
	}
	return text
}

// nameIn is the secret's name if a text is just a reference, and else empty.
func nameIn(text string) string {
	if match := secret.References.FindStringSubmatch(text); match != nil && match[0] == text {
		return match[1]
	}
	return ""
}

// bindPasswords finds the parameter that the teacher named for each password which the journal has only as a
// reference. That is one which is named as a password, or else one whose value no call has.
func (l *learner) bindPasswords() {
	calls := workflow.Inline(l.Calls)
	free := func(fits func(*param) bool) int {
		return slices.IndexFunc(l.params, func(p *param) bool { return !p.hidden && fits(p) })
	}
	for _, m := range l.moves {
		m.eachEntry(func(text, label string) string {
			if name := nameIn(text); name == "" || l.isStored(name) {
				return text
			}
			if bound := l.whole(text, label); bound != nil {
				bound.hidden = true
				return text
			}
			i := free(func(p *param) bool { return guard.NamesPassword(p.name) })
			if i < 0 {
				i = free(func(p *param) bool { return !sense.Holds(calls, p.text) })
			}
			if i >= 0 {
				l.params[i].text, l.params[i].hidden = text, true
			}
			return text
		})
	}
}

// storedUser is the reference to the site's stored user name, if a move types just that in order to sign in.
func (l *learner) storedUser(m *move, text, label string) string {
	i := slices.IndexFunc(l.Secrets, func(stored secret.Secret) bool {
		return stored.IsUsername() && stored.Value == text && stored.IsFor(m.Trace.From, l.moves[0].Trace.To)
	})
	if p := l.whole(text, label); i < 0 || text == "" || p != nil && p.given {
		return ""
	}
	values, _ := m.Args["values"].(map[string]any)
	withPassword := slices.ContainsFunc(slices.Collect(maps.Keys(values)), guard.NamesPassword)
	if !l.signsIn(m) && !withPassword {
		return ""
	}
	return secret.Reference(l.Secrets[i].Name)
}

// keepReferences has the secrets in a step's address, or in its sign-in, stay references, where any other text is
// written as it is. It also says how to store each password that the step needs.
func (l *learner) keepReferences(m *move, step *workflow.Step) {
	plain := strings.NewReplacer(workflow.Literal("{{secret."), "{{secret.")
	for name, value := range step.Args {
		_, logins := secret.SplitLogins(workflow.Text(m.Args[name]))
		if m.is("login") || logins != nil && (name == "url" || name == "urls") {
			step.Args[name] = rewrite(value, plain.Replace)
		}
	}
	address := cmp.Or(m.text("url"), m.Trace.From)
	for _, name := range step.Secrets() {
		if !l.isStored(name) && secret.IsGivenName(name) {
			l.Missing = append(l.Missing, fmt.Sprintf(
				"the password is not kept: store it with `%s`, or put it in the file given to --secrets",
				secret.HowToStore(name, address)))
			l.warn("%s", l.Missing[len(l.Missing)-1])
		}
	}
}

// joinKeys makes one move of the keys that typed a password, each of which the journal has as its reference.
func joinKeys(moves []*move) (joined []*move) {
	for _, m := range moves {
		reference := m.text("key")
		if m.is("press_key") && m.target != nil && secret.References.MatchString(reference) {
			m.Tool, m.Args = "browser_type", map[string]any{"text": reference}
			if last := len(joined) - 1; last >= 0 && joined[last].sameTarget(m) && joined[last].text("text") == reference {
				continue
			}
		}
		joined = append(joined, m)
	}
	return joined
}
