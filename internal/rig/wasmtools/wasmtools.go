// Package wasmtools lets a test call the core tools as they run in the extension alone. Its program, worker, stands in for
// the agent there. That cannot listen, so it posts a Report to the test, and is answered with the next Order.
package wasmtools

import (
	"errand/internal/guard"
	"errand/tool"
)

// Order has one of its parts. An empty one ends a user's session.
type Order struct {
	// Join is the address of a new user.
	Join   string
	Call   *tool.Call
	Answer guard.Answer
}

// Report is a question, or else how a call has ended.
type Report struct {
	Question *tool.Intent
	Result   tool.Result
	Err      string
	Declined bool
	Files    map[string][]byte
}
