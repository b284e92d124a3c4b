package browser

import (
	"bytes"
	"encoding/json"
	"maps"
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
	// Unless it is to go on with its last session, which is 1, the browser deletes the session's
	// cookies when a person closes its last window, whatever its flags say.
	keepLogins = preferences{"session.restore_on_startup": 1}
	// The browser's offers to save what was typed cover the page, and would put it where no keyring protects it.
	// Its check for leaked passwords would go to its maker.
	noAutofill = preferences{
		"credentials_enable_service": false, "profile.password_manager_leak_detection": false,
		"autofill.profile_enabled": false, "autofill.credit_card_enabled": false,
	}
)

// preferencesFor leaves a profile that is not errand's as it is, unless the origins are limited.
func preferencesFor(options Options) preferences {
	wanted, own := preferences{}, options.OwnProfile || options.ProfileDir == ""
	if own || options.Origins.Limited() {
		maps.Copy(wanted, noPreloading)
	}
	if own {
		maps.Copy(wanted, noAutofill)
	}
	if own && options.ProfileDir != "" {
		maps.Copy(wanted, keepLogins)
	}
	return wanted
}

// apply sets them in a profile that no browser has open.
func (p preferences) apply(dir string) error {
	if len(p) == 0 {
		return nil
	}
	path := filepath.Join(dir, "Default", "Preferences")
	before, _ := os.ReadFile(path)
	after := before
	for name, value := range p {
		after = withMember(after, strings.Split(name, "."), value)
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
	if json.Unmarshal(object, &members) != nil || members == nil { // the browser, too, starts afresh from one that it cannot read
		members = map[string]json.RawMessage{}
	}
	if member := withMember(members[path[0]], path[1:], value); !bytes.Equal(member, members[path[0]]) {
		members[path[0]] = member
		object, _ = json.Marshal(members)
	}
	return object
}
