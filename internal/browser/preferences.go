package browser

import (
	"encoding/json"
	"os"
	"path/filepath"

	"errand/internal/outfile"
)

// forbidPreloading sets a profile not to fetch pages ahead, as a page can ask it to. Interception
// does not see those requests, and no flag turns them off.
func forbidPreloading(dir string) error {
	const never = 2
	return prefer(dir, "net", "network_prediction_options", never)
}

// keepLogins sets a profile to go on with its last session. Otherwise the browser deletes the
// session's cookies when a person closes its last window, whatever its flags say.
func keepLogins(dir string) error {
	const lastSession = 1
	return prefer(dir, "session", "restore_on_startup", lastSession)
}

func prefer(dir, group, name string, value float64) error {
	path, preferences := filepath.Join(dir, "Default", "Preferences"), map[string]json.RawMessage{}
	members := map[string]any{}
	if data, _ := os.ReadFile(path); json.Unmarshal(data, &preferences) == nil { // the browser, too, starts afresh from one that it cannot read
		_ = json.Unmarshal(preferences[group], &members)
	}
	if members[name] == value {
		return nil
	}
	members[name] = value
	preferences[group], _ = json.Marshal(members)
	data, _ := json.Marshal(preferences)
	return outfile.Write(path, data)
}
