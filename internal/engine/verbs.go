package engine

import (
	"regexp"
	"slices"
	"strings"

	"errand/internal/site"
	"errand/internal/skills"
	"errand/internal/toolserver"
	"errand/tool"
)

// offers reports whether the agent may use a tool now.
func (s *Session) offers(t *tool.Tool) bool {
	switch {
	case slices.Contains(s.added, t), strings.HasPrefix(t.Name, toolserver.Prefix), t.Name == skills.AskTool:
		return true
	case s.engine.options.NoBrowser:
		return false
	case t == s.subtasks:
		return s.capable || isComplex(s.request)
	case t.Name == "browser_look":
		return s.engine.vision != s.engine.model
	case slices.Contains(occasionalTools, t.Name) && !s.offered[t.Name] && t.Usable():
		s.offered[t.Name] = true // and it stays: with native calls, each change to the list makes the server read the whole prompt again
	}
	return s.offered[t.Name] || slices.Contains(agentTools, t.Name) || !s.fresh && s.flows.offers(t.Name, s.skills.URL(), agentWorkflows)
}

// idle are the tools on which a small model that has lost its way spends its steps, each with the
// words of a task that may need it.
var idle = map[string]*regexp.Regexp{
	"browser_navigate":        regexp.MustCompile(`(?i)://|\w\.[a-z]{2,}|localhost|\b(go to|visit|open|navigate|reload|refresh|url|website|site)\b|打开|访问|前往|刷新|网址|网站`),
	"browser_take_screenshot": regexp.MustCompile(`(?i)screen ?shot|picture|image|capture|snapshot|photo|截图|截屏|图片|拍`),
	"browser_wait_for":        regexp.MustCompile(`(?i)\b(wait|until|once|appears?|finish\w*|ready)\b|等|直到|出现|完成后`),
}

// holdBack keeps those out of a constrained model's choices, unless the task or the page calls for them.
func (s *Session) holdBack() {
	for name, words := range idle {
		t := s.Registry.Lookup(name)
		usable := t.Usable
		t.Usable = func() bool {
			needed := name == "browser_wait_for" && s.skills.Busy() || name == "browser_navigate" && site.Of(s.URL()) == ""
			return usable() && (needed || words.MatchString(s.request+"\n"+s.said))
		}
	}
}
