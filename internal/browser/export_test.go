package browser

import "testing"

// ReplaceForTest sets one of the package's variables until the test ends. That test must not be parallel.
func ReplaceForTest[T any](t *testing.T, variable *T, value T) {
	before := *variable
	*variable = value
	t.Cleanup(func() { *variable = before })
}

var (
	SeesAllLocks     = &seesAllLocks
	SignsPreferences = &signsPreferences
	SettingsAddress  = &settingsAddress
)
