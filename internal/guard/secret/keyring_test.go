package secret_test

import (
	"errors"
	"testing"

	"github.com/zalando/go-keyring"

	"errand/internal/guard/secret"
	"errand/internal/store"
)

// A desktop's keyring is not a test's to write to, so the library's stand-in takes its place.
func TestEachHomeHasItsOwnSecretsInTheKeyring(t *testing.T) {
	keyring.MockInit()
	var rings [2]secret.Keyring
	for i, value := range []string{"first", "second"} {
		journal, err := store.Open(t.Context(), t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		defer journal.Close()
		rings[i].Store = journal
		if err := errors.Join(rings[i].Set(t.Context(), secret.Secret{Name: "P", Value: "old", Sites: "a.example"}), rings[i].Set(t.Context(), secret.Secret{Name: "P", Value: value})); err != nil {
			t.Fatal(err)
		}
	}
	removed := rings[1].Remove(t.Context(), "P")
	kept, _ := rings[0].List(t.Context(), true)
	if gone, _ := rings[1].List(t.Context(), true); removed != nil || gone != nil || len(kept) != 1 || kept[0].Value != "first" || kept[0].Sites != "a.example" {
		t.Errorf("got %v, %+v and %+v", removed, gone, kept)
	}
}
