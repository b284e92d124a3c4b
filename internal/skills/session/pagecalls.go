package session

import (
	"context"
	"fmt"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/tool"
)

// toolsNote is the line by which a view tells of a page's tools, or empty.
func toolsNote(tab *browser.Tab) string {
	tools := tab.PageTools()
	if tools == nil {
		return ""
	}
	return fmt.Sprintf("(This page offers %s: see browser_page_tools.)", Count(len(tools), "tool"))
}

// BeginPageCall is BeginInput for a call to one of the page's tools. The summary, and the caution if there is one,
// go into the question about what it sends.
func (s *Session) BeginPageCall(ctx context.Context, cause guard.Cause, summary, caution string, granted tool.Effect) {
	s.Judge.Begin(cause)
	s.input = input{action: summary, caution: caution}
	s.noteInput(ctx, granted)
}

// RevealArgument is Reveal for a text that goes to a page's tool. The first of the places is the tool's frame.
func (s *Session) RevealArgument(ctx context.Context, text string, isPassword bool, places ...string) (string, error) {
	revealed, err := s.reveal(ctx, text, isPassword, places...)
	if err != nil || revealed == text {
		return revealed, err
	}
	s.tab.AwaitSnaps()
	return revealed, s.expose()
}
