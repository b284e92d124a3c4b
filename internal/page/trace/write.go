package trace

import (
	"fmt"
	"strings"

	"errand/tool"
)

// SettleTool is a call that does nothing of its own. In it, the writes that a page has set off late are asked about and proved.
const SettleTool = "browser_settle"

// Outcome is what came of a write. Its values are stored.
type Outcome string

// The outcomes.
const (
	// Verified means that the server accepted it, the page shows no new error or open question, and its values were read back.
	Verified Outcome = "verified"
	// Unverified means that nothing speaks against it, but that one of those three could not be seen.
	Unverified Outcome = "unverified"
	// Rejected means that the site refused it, and Withheld that errand did not let it leave the browser.
	Rejected Outcome = "rejected"
	Withheld Outcome = "withheld"
	// Unknown means that it may have happened once, twice or not at all.
	Unknown Outcome = "unknown"
)

// Write is a request that may have changed something on a site, with its proof. Its JSON is a stored format.
type Write struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	// Effect is Interact for a change that one click undoes, such as a star.
	Effect tool.Effect `json:"effect"`
	// Values are the first of its fields, without tokens.
	Values  []tool.Detail `json:"values,omitempty"`
	Outcome Outcome       `json:"outcome"`
	// Late is true if it was set off before the call that it is recorded with.
	Late bool `json:"late,omitempty"`
	// ReadBack is true if the values that were entered for it were seen again afterwards.
	ReadBack bool `json:"read_back,omitempty"`
	// Proof is the evidence for the outcome, in plain words.
	Proof string `json:"proof"`
}

// OnlyChanged ends the proof of a write that had no values to read back, and that the page has said nothing of.
const OnlyChanged = "the page has changed with no error"

// ShowsWhatItDid is true for a verified write whose proof says more than that something has happened.
func (w Write) ShowsWhatItDid() bool {
	return w.Outcome == Verified && !strings.HasSuffix(w.Proof, OnlyChanged)
}

// Happened is true for a write that the site has taken.
func (w Write) Happened() bool { return w.Outcome == Verified || w.Outcome == Unverified }

func (w Write) String() string {
	return fmt.Sprintf("%s %s is %s: %s", w.Method, w.URL, w.Outcome, w.Proof)
}
