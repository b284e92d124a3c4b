package pilot

import (
	"slices"

	"errand/internal/guard/site"
	"errand/internal/plan/spelled"
	"errand/internal/skills/ask"
	"errand/internal/skills/webmcp"
	"errand/tool"
)

// Offers reports whether the agent may use one of the browser's tools now.
func (p *Pilot) Offers(t *tool.Tool) bool {
	switch {
	case slices.Contains(personalTools, t.Name):
		return p.ByExtension
	case slices.Contains(occasionalTools, t.Name) && !slices.Contains(p.offered, t.Name) && t.Usable():
		p.offered = append(p.offered, t.Name) // and it stays: with native calls, each change to the list makes the server read the whole prompt again
	}
	return slices.Contains(p.offered, t.Name) || slices.Contains(agentTools, t.Name) || t.Name == ask.AskTool
}

// personalTools are for the person's own browser.
var personalTools = []string{
	"browser_bookmarks", "browser_history", "browser_download_history", "browser_notify", "browser_arrange_tab",
	"browser_evaluate", "browser_clipboard",
}

// suggests keeps a tool out of a constrained model's choices, unless the plan or the page calls for it, or the model has
// got nowhere without it.
func (p *Pilot) suggests(t *tool.Tool) bool {
	if t.Name == "done" || t.Name == "give_up" {
		hasBegun := p.steps > 0 || !p.mustAct
		return p.setbacks > 0 || hasBegun && !p.Skills.Hints.Unfinished()
	}
	if t.Name == webmcp.ListTool || t.Name == webmcp.CallTool { // its grammar cannot hold it to a page's schema
		return false
	}
	if !spelled.IsOptional(t.Name) || p.spelled.Needs(t.Name, p.said) || p.Corrected {
		return true
	}
	switch t.Name {
	case "browser_wait_for":
		return p.Skills.Busy()
	case "browser_navigate":
		return site.Of(p.Skills.URL()) == "" || len(site.Named(p.said)) > 0
	case "browser_tabs":
		tabs, _ := p.Skills.AllTabs()
		return len(tabs) > 1
	case "browser_hover", "browser_press_key", "browser_scroll", "browser_find", "browser_navigate_back":
		return p.setbacks >= manySetbacks
	}
	return false
}

// manySetbacks is how many steps of a task fail or change nothing before the plain verbs are taken not to be enough.
const manySetbacks = 2
