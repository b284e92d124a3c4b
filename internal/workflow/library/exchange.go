package library

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"errand/internal/data/outfile"
	"errand/internal/data/textfile"
	"errand/internal/store"
	"errand/internal/workflow"
)

const (
	// commonShelf holds the own workflows of all the machines that share a database.
	commonShelf = "common"
	// exchangedShelf is followed by a folder's name, and holds what that had after its last exchange.
	exchangedShelf = "exchanged/"
	// folderNameFile gives a folder that name. A folder that is made anew gets another, and so removes nothing.
	folderNameFile = ".name"
)

// Exchange makes the folder of workflows and a shared database agree: a change on either side goes to the
// other. Where both have changed, the folder wins, and the other text stays in the history.
func (l *Library) Exchange(ctx context.Context) error {
	if !l.Store.Shared() {
		return nil
	}
	if err := os.MkdirAll(l.folder(), 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(l.folder(), ".lock"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	name, err := os.ReadFile(filepath.Join(l.folder(), folderNameFile))
	if errors.Is(err, fs.ErrNotExist) {
		name = []byte(rand.Text())
		err = outfile.Write(filepath.Join(l.folder(), folderNameFile), name)
	}
	if err != nil {
		return err
	}
	mine := exchangedShelf + string(name)
	versions, err := l.versions(ctx, mine)
	for name, v := range versions {
		if err == nil && (v.here != v.last || v.common != v.last) {
			err = l.reconcile(ctx, mine, name, v)
		}
	}
	return err
}

// version is a workflow's text in the folder, in the database, and at the last exchange. An empty one is absent.
type version struct{ here, common, last string }

func (l *Library) versions(ctx context.Context, mine string) (map[string]*version, error) {
	all := map[string]*version{}
	of := func(name string) *version {
		all[name] = cmp.Or(all[name], &version{})
		return all[name]
	}
	files, err := os.ReadDir(l.folder())
	for _, file := range files {
		if name := stem(file.Name()); isFile(file.Name()) && workflow.CheckName(name) == nil {
			path, _ := fileIn(l.folder(), name)
			text, unread := textfile.Read(path)
			of(name).here, err = string(text), cmp.Or(err, unread)
		}
	}
	common, unread := l.Store.Documents(ctx, commonShelf)
	for _, d := range common {
		of(d.Name).common = d.Content
	}
	last, unreadToo := l.Store.Documents(ctx, mine)
	for _, d := range last {
		of(d.Name).last = d.Content
	}
	return all, cmp.Or(err, unread, unreadToo)
}

func (l *Library) reconcile(ctx context.Context, mine, name string, v *version) error {
	if v.here != v.last {
		if err := l.note(ctx, name, v.common, "from another machine"); err != nil {
			return err
		}
		return l.Store.Put(ctx, store.Document{Shelf: commonShelf, Name: name, Content: v.here}, store.Document{Shelf: mine, Name: name, Content: v.here})
	}
	err := workflow.CheckName(name)
	if path, _ := fileIn(l.folder(), name); err == nil && v.common == "" {
		err = os.Remove(path)
	} else if err == nil {
		err = outfile.Write(path, []byte(v.common))
	}
	if err != nil {
		return err
	}
	return l.Store.Put(ctx, store.Document{Shelf: mine, Name: name, Content: v.common})
}
