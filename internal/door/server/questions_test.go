package server

import (
	"strings"
	"testing"

	"errand/internal/rig"
)

// The workflow has a run of its own in the journal, but the person is looking at the task's.
func TestATaskShowsTheQuestionOfAWorkflowThatItCalls(t *testing.T) {
	t.Parallel()
	site := rig.NewSite(t, map[string]string{"/": `<button onclick="commit('rung'); this.after('Rung')">Send</button>`})
	s := serve(t, "", rig.Act("workflow_ring", ""), rig.Act("done", `"answer": "It has rung"`))
	s.keep("ring", "sites: ['"+site.URL+"']\neffects: [send]\nsteps: [{tool: browser_click, target: {name: Send}, effect: send, expect: {text: Rung}}]")
	s.ask("POST /api/runs", `{"task": "Let them know", "url": "`+site.URL+`"}`)
	v := visit(t, s.url+"/#token="+token)
	v.sees("May errand do this?")
	rig.Eventually(t, "the question's picture", func() bool {
		return strings.Contains(v.finds(`document.querySelector('main img')?.naturalWidth > 0`), "true")
	})
	v.clicks("Run 1")
	v.sees("Let them know", "Needs you", "May errand do this?")
	v.clicks("Allow once")
	v.sees("It has rung")
	rig.Contains(t, strings.Join(site.Reports(), ","), "rung")
	v.hasNoFaults()
}
