package browser

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"errand/internal/data/outfile"
)

// preferences are settings of a profile that no flag can make, by their dotted names.
type preferences map[string]any

var (
	// A page can ask for others to be fetched ahead, and interception does not see those requests. 2 is never.
	noPreloading = preferences{"net.network_prediction_options": 2}
	keepLogins   = preferences{startupPreference: continueSession}
	// The browser's offers to save what was typed cover the page, and there may be no keyring to protect it.
	// Its check for leaked passwords would go to its maker.
	noAutofill = preferences{
		"credentials_enable_service": false, "profile.password_manager_leak_detection": false,
		"autofill.profile_enabled": false, "autofill.credit_card_enabled": false,
	}
)

// applyPreferences sets them in a profile that no browser has open.
func (p *profile) applyPreferences() error {
	wanted := []preferences{noPreloading, noAutofill}
	if p.kept() && !signsPreferences {
		wanted = append(wanted, keepLogins)
	}
	path := filepath.Join(p.dir, "Default", "Preferences")
	before, _ := os.ReadFile(path)
	after := before
	for _, group := range wanted {
		for name, value := range group {
			after = withMember(after, strings.Split(name, "."), value)
		}
	}
	if bytes.Equal(after, before) {
		return nil
	}
	return outfile.Write(path, after)
}

// withMember returns the object as it is if it has the value already.
func withMember(object []byte, path []string, value any) []byte {
	if len(path) == 0 {
		object, _ = json.Marshal(value)
		return object
	}
	var members map[string]json.RawMessage
	if json.Unmarshal(object, &members) != nil || members == nil {
		members = map[string]json.RawMessage{} // the browser, too, starts afresh from one that it cannot read
	}
	if member := withMember(members[path[0]], path[1:], value); !bytes.Equal(member, members[path[0]]) {
		members[path[0]] = member
		object, _ = json.Marshal(members)
	}
	return object
}
