// Package library keeps workflows: the person's own as files, and in the store those that were
// remembered or that others share, with revisions, approvals and notes on sites.
package library

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"errand/internal/store"
	"errand/internal/workflow"
)

// The shelves of the store. Those that end in a slash are followed by a source's name or a Ref.
const (
	memoryShelf    = "memory"
	notesShelf     = "notes"
	approvalsShelf = "approvals"
	sourcesShelf   = "sources"
	lessonsShelf   = "lessons"
	sharedShelf    = "shared/"
	revisionsShelf = "revisions/"
)

// Origin is where a workflow is kept.
type Origin string

// The origins.
const (
	Own        Origin = "own"
	Shared     Origin = "shared"
	Remembered Origin = "remembered"
	// Loose is a file outside the library.
	Loose Origin = "file"
)

var extensions = []string{".yaml", ".yml", ".json"}

// ErrNotFound means that no workflow has the name.
var ErrNotFound = errors.New("there is no workflow")

// ErrChanged refuses a change that was made to an earlier text.
var ErrChanged = errors.New("the workflow has been changed meanwhile: look at it again")

// Library is the workflows of one home folder. It is safe for concurrent use.
type Library struct {
	Home  string
	Store *store.Store
}

// Entry is a workflow in its place.
type Entry struct {
	// Workflow is nil in a list if it cannot be read, and Err says why.
	*workflow.Workflow
	Err error
	// Ref finds it again: NAME, SOURCE/NAME, memory/NAME, or the path of a loose file.
	Ref    string
	Origin Origin
}

// CheckOwn refuses to change what is not the person's own.
func (e Entry) CheckOwn() error {
	if e.Origin != Own {
		return fmt.Errorf("%s is not your own: make a copy, and change that", e.Ref)
	}
	return nil
}

func (l *Library) folder() string { return filepath.Join(l.Home, "workflows") }

func isFile(ref string) bool { return slices.Contains(extensions, strings.ToLower(filepath.Ext(ref))) }

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// fileIn is the file that a folder has for a name, or else the one that it would have.
func fileIn(folder, name string) (path string, exists bool) {
	for _, extension := range extensions {
		if _, err := os.Stat(filepath.Join(folder, name+extension)); err == nil {
			return filepath.Join(folder, name+extension), true
		}
	}
	return filepath.Join(folder, name+extensions[0]), false
}

// Find returns the workflow with a Ref. A plain name also finds a shared one, if only one source has it.
func (l *Library) Find(ctx context.Context, ref string) (Entry, error) {
	if isFile(ref) {
		return l.read(ref)
	}
	source, name, qualified := strings.Cut(ref, "/")
	if err := workflow.CheckName(source); err != nil || qualified && workflow.CheckName(name) != nil {
		return Entry{}, fmt.Errorf("%w; the name of a file ends in .yaml or .json", workflow.CheckName(ref))
	}
	if qualified {
		content, err := l.Store.Document(ctx, shelfOf(source), name)
		if content == "" {
			return Entry{}, cmp.Or(err, notFound(ref))
		}
		entry := stored(source, name, content)
		return entry, entry.Err
	}
	if path, exists := fileIn(l.folder(), ref); exists {
		return l.read(path)
	}
	shared, err := l.shared(ctx)
	switch shared = slices.DeleteFunc(shared, func(e Entry) bool { return !strings.HasSuffix(e.Ref, "/"+ref) }); len(shared) {
	case 0:
		return Entry{}, cmp.Or(err, notFound(ref))
	case 1:
		return shared[0], shared[0].Err
	}
	return Entry{}, fmt.Errorf("several sources have %s: say which, as in %s", ref, shared[0].Ref)
}

func notFound(ref string) error {
	return fmt.Errorf("%w %s: see `errand workflow list`", ErrNotFound, ref)
}

func shelfOf(source string) string {
	if source == memoryShelf {
		return memoryShelf
	}
	return sharedShelf + source
}

func stored(source, name, content string) Entry {
	entry := Entry{Ref: source + "/" + name, Origin: Shared}
	if source == memoryShelf {
		entry.Origin = Remembered
	}
	entry.Workflow, entry.Err = workflow.Parse(entry.Ref, []byte(content))
	return entry
}

func (l *Library) read(path string) (Entry, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return Entry{}, err
	}
	entry := Entry{Ref: absolute, Origin: Loose}
	if own, _ := fileIn(l.folder(), stem(path)); own == absolute && workflow.CheckName(stem(path)) == nil {
		entry.Ref, entry.Origin = stem(path), Own
	}
	if entry.Workflow, entry.Err = workflow.Read(path); entry.Err == nil && entry.Origin == Own {
		entry.Name = entry.Ref // a copy of a file goes by its new name
	}
	return entry, entry.Err
}

// List returns the person's own workflows, and then the shared ones.
func (l *Library) List(ctx context.Context) (entries []Entry, err error) {
	files, err := os.ReadDir(l.folder())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, file := range files {
		if isFile(file.Name()) && !strings.HasPrefix(file.Name(), ".") {
			entry, _ := l.read(filepath.Join(l.folder(), file.Name())) // it holds its error
			entries = append(entries, entry)
		}
	}
	shared, err := l.shared(ctx)
	return append(entries, shared...), err
}

func (l *Library) shared(ctx context.Context) (entries []Entry, err error) {
	sources, err := l.Sources(ctx)
	for _, source := range sources {
		more, err := l.shelved(ctx, source.Name)
		if entries = append(entries, more...); err != nil {
			return nil, err
		}
	}
	return entries, err
}

// shelved lists the workflows of a source or of the memory, the newest first.
func (l *Library) shelved(ctx context.Context, source string) (entries []Entry, err error) {
	documents, err := l.Store.Documents(ctx, shelfOf(source))
	slices.SortStableFunc(documents, func(a, b store.Document) int { return b.Changed.Compare(a.Changed) })
	for _, d := range documents {
		entries = append(entries, stored(source, d.Name, d.Content))
	}
	return entries, err
}
