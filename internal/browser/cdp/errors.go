package cdp

import (
	"regexp"
	"strings"
)

// Error is the browser's refusal of one command. Its fields are in the protocol's terms, and its text is in a user's.
type Error struct {
	Method  string `json:"-"`
	Code    int    `json:"code"`
	Message string `json:"message"`
}

// The codes of JSON-RPC, and Chromium's own for a session that has ended.
const (
	unknownMethod  = -32601
	invalidParams  = -32602
	unknownSession = -32001
)

// Together these match the ways in which the browser says that a part of a page is no longer there.
var (
	pagePart = regexp.MustCompile(`(?i)\b(node|context|frame|target|object|session|document|page|tab|promise)\b`)
	missing  = regexp.MustCompile(`(?i)\b(no|not (find|found|attached|belong|have)|cannot find|destroyed|detached|closed|navigated|collected)\b`)
)

// tasks says what errand uses each domain of the protocol for.
var tasks = map[string]string{
	"DOM": "use that element", "DOMSnapshot": "read the page", "DOMDebugger": "read the page", "Runtime": "read the page",
	"Input": "give the page that input", "Page": "do that with the page", "Target": "do that with the tab",
	"Network": "do that with the request", "Fetch": "do that with the request", "Storage": "change what the site has stored",
	"Emulation": "apply that setting",
}

func (e *Error) Error() string {
	domain, _, _ := strings.Cut(e.Method, ".")
	task, known := tasks[domain]
	if !known {
		task = "do that"
	}
	switch {
	case e.Code == unknownMethod:
		return "this browser cannot " + task + ": use a recent Chrome or Chromium that errand starts itself"
	case e.Code == invalidParams:
		return "the browser could not " + task + ", since it does not accept one of the values"
	case e.Code == unknownSession, pagePart.MatchString(e.Message) && missing.MatchString(e.Message):
		return "the browser could not " + task + ", since the page changed meanwhile: look again with browser_snapshot"
	}
	return "the browser could not " + task + " (" + strings.TrimSuffix(e.Message, ".") + ")"
}
