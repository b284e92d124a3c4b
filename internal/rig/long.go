package rig

import "testing"

// Long marks a test that takes much processor time. `make test` leaves it out, and `make test-all` runs it.
func Long(t testing.TB) {
	t.Helper()
	if testing.Short() {
		t.Skip("it is long: run make test-all")
	}
}
