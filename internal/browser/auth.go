package browser

import (
	"github.com/chromedp/cdproto/fetch"

	"errand/internal/browser/cdp"
)

// answerChallenge hears that a site wants HTTP authentication, and leaves that to the browser.
func (b *Browser) answerChallenge(event *fetch.EventAuthRequired) {
	answer := &fetch.AuthChallengeResponse{Response: "Default"}
	cdp.Send(b.conn.Root(), fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: event.RequestID, AuthChallengeResponse: answer})
}
