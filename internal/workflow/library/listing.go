package library

import (
	"context"

	"errand/internal/workflow"
	"errand/tool"
)

// Listing is a workflow as a list gives it.
type Listing struct {
	Name        string                    `json:"name"`
	Origin      Origin                    `json:"origin"`
	Description string                    `json:"description,omitempty"`
	Sites       []string                  `json:"sites,omitempty"`
	Params      map[string]workflow.Param `json:"params,omitempty"`
	Effects     []string                  `json:"effects,omitempty"`
	Approved    bool                      `json:"approved"`
	Error       string                    `json:"error,omitempty"`
}

// Listings checks each entry against the tools that lookup knows.
func (l *Library) Listings(ctx context.Context, entries []Entry, lookup func(string) *tool.Tool) []Listing {
	all := []Listing{}
	for _, entry := range entries {
		one, err := Listing{Name: entry.Ref, Origin: entry.Origin}, entry.Err
		if err == nil {
			one.Description, one.Sites, one.Params, one.Effects = entry.Description, entry.Sites, entry.Params, EffectNames(entry.Effects)
			var plan *Plan
			if plan, err = l.Plan(ctx, entry, lookup); err == nil {
				one.Approved = plan.Approved
			}
		}
		if err != nil {
			one.Error = err.Error()
		}
		all = append(all, one)
	}
	return all
}

// EffectNames are the effects as texts.
func EffectNames(effects []tool.Effect) (names []string) {
	for _, effect := range effects {
		names = append(names, string(effect))
	}
	return names
}
