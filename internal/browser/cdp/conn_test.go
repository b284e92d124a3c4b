package cdp

import (
	"testing"

	"github.com/chromedp/cdproto/cdp/jsonv2"
)

// A browser writes it so over a WebSocket, and by way of the extension.
func TestHalfACharacterInJSONIsMended(t *testing.T) {
	message, err := parse([]byte(`{"id": 7, "result": {"value": "a\ud83d"}}`))
	if err != nil || message.ID != 7 {
		t.Fatalf("got %+v, %v", message, err)
	}
	var result map[string]string
	if err := jsonv2.Unmarshal(message.Result, &result); err != nil || result["value"] != "a\ufffd" {
		t.Errorf("got %q, %v", result, err)
	}
}
