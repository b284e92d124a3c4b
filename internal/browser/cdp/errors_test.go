package cdp

import (
	"strings"
	"testing"
)

func TestARefusalIsWordedForAUser(t *testing.T) {
	for want, refusal := range map[string]Error{
		"use that element, since the page changed": {"DOM.resolveNode", -32000, "No node with given id found"},
		"read the page, since the page changed":    {"Runtime.evaluate", -32000, "Execution context was destroyed."},
		"does not accept one of the values":        {"Input.dispatchMouseEvent", -32602, "'deltaX' and 'deltaY' are expected"},
		"this browser cannot":                      {"Page.printToPDF", -32601, "'Page.printToPDF' wasn't found"},
		"(Printing failed)":                        {"Page.printToPDF", -32000, "Printing failed"},
	} {
		if got := refusal.Error(); !strings.Contains(got, want) || strings.Contains(got, refusal.Method) {
			t.Errorf("%s became %q", refusal.Message, got)
		}
	}
}
