package library

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"aead.dev/minisign"

	"errand/internal/store"
	"errand/internal/workflow"
	"errand/internal/workflow/share"
)

func TestAStaleSourceIsFetchedBeforeUse(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	l, folder := &Library{Home: t.TempDir()}, t.TempDir()
	key, err := share.SigningKey(filepath.Join(l.Home, "key"), "", true)
	must(err)
	l.Store, err = store.Open(t.Context(), l.Home)
	must(err)
	defer l.Store.Close()
	publish := func(text string) {
		w, err := workflow.Parse("x.yaml", []byte("{format: 1, name: x, sites: [example.com], steps: [{assert: {text: "+text+"}}]}"))
		must(err)
		_, err = share.Publish(t.Context(), folder, []*workflow.Workflow{w}, key)
		must(err)
	}
	publish("first")
	_, err = l.AddSource(t.Context(), "team", folder, key.Public().(minisign.PublicKey).String())
	must(err)
	publish("second")
	for _, want := range []string{"first", "second"} {
		l.Refresh(t.Context(), "x")
		if entry, err := l.Find(t.Context(), "x"); err != nil || !strings.Contains(string(entry.Source), want) {
			t.Fatalf("got %+v, %v; want the %s", entry, err, want)
		}
		source, _ := l.Source(t.Context(), "team")
		source.Synced = time.Now().Add(-staleAfter - time.Minute)
		must(l.Store.Put(t.Context(), store.Document{Shelf: sourcesShelf, Name: "team", Content: workflow.Inline(source)}))
	}
}
