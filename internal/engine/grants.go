package engine

import (
	"context"
	"slices"
	"strings"

	"errand/internal/guard"
	"errand/internal/store"
	"errand/internal/workflow"
	"errand/internal/workflow/library"
	"errand/tool"
)

// grantsShelf holds a document named "EFFECT SITE", or "read SITE REQUEST", for each grant.
const grantsShelf = "grants"

// Grants are the effects that the person has allowed for always, each on a site.
type Grants struct{ Store *store.Store }

func grantName(g guard.Grant) string {
	return strings.TrimSpace(string(g.Effect) + " " + g.Site + " " + g.Request)
}

// Has is false if the store cannot be read.
func (g Grants) Has(grant guard.Grant) bool {
	content, _ := g.Store.Document(context.Background(), grantsShelf, grantName(grant))
	return content != ""
}

// Add keeps a grant.
func (g Grants) Add(ctx context.Context, grant guard.Grant) error {
	return g.Store.Put(ctx, store.Document{Shelf: grantsShelf, Name: grantName(grant), Content: string(guard.Always)})
}

// keep adds the grant that an answer about an effect gives, if it is one that lasts.
func (g Grants) keep(ctx context.Context, answer guard.Answer, asked guard.Grant) error {
	switch answer {
	case guard.Always:
		asked.Request = ""
	case guard.OnlyReads:
		asked.Effect = tool.Read
	default:
		return nil
	}
	return g.Add(ctx, asked)
}

// Revoke forgets one.
func (g Grants) Revoke(ctx context.Context, grant guard.Grant) error {
	return g.Store.Put(ctx, store.Document{Shelf: grantsShelf, Name: grantName(grant)})
}

// List returns them all.
func (g Grants) List(ctx context.Context) ([]guard.Grant, error) {
	documents, err := g.Store.Documents(ctx, grantsShelf)
	grants := []guard.Grant{}
	for _, d := range documents {
		effect, where, _ := strings.Cut(d.Name, " ")
		where, request, _ := strings.Cut(where, " ")
		grants = append(grants, guard.Grant{Effect: tool.Effect(effect), Site: where, Request: request})
	}
	return grants, err
}

// Asking says ahead of time what runs would ask about. It opens no engine.
type Asking struct {
	grants  Grants
	policy  guard.Policy
	allowed []tool.Effect
}

// NewAsking reads the policy that an engine with these options would have.
func NewAsking(journal *store.Store, options Options) (Asking, error) {
	policy, err := readPolicy(options)
	return Asking{Grants{journal}, policy, options.Allow}, err
}

// AllowingRules names the rules of the policy that let something go ahead with no question.
func (a Asking) AllowingRules() (rules []string) {
	for _, rule := range a.policy.Rules {
		if rule.Then == guard.Allow {
			rules = append(rules, rule.String())
		}
	}
	return rules
}

// About lists the effects of a workflow about which a run would ask the person, if its parameters have their defaults.
func (a Asking) About(w library.Listing) (asked []string) {
	gate := &guard.Gate{Allowed: a.allowed, Policy: a.policy, AlwaysAllowed: a.grants.Has}
	defaults := workflow.Scope{}
	for name, param := range w.Params {
		if param.Default != nil {
			defaults[name] = param.Default
		}
	}
	for _, effect := range w.Effects {
		if w.Approved {
			gate.Allowed = []tool.Effect{tool.Effect(effect)}
		}
		asksAt := func(where string) bool {
			if filled, err := defaults.Text(where); err == nil {
				where = filled
			}
			return !gate.Lets(tool.Effect(effect), addressOfSite(where))
		}
		if slices.ContainsFunc(w.Sites, asksAt) {
			asked = append(asked, effect)
		}
	}
	return asked
}

// addressOfSite completes an entry of a workflow's sites, which may be an address already.
func addressOfSite(where string) string {
	if strings.Contains(where, "://") {
		return where
	}
	return "https://" + where
}
