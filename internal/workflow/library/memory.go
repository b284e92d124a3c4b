package library

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"errand/internal/guard/site"
	"errand/internal/store"
	"errand/internal/workflow"
)

const (
	// maxRemembered bounds the memory, from which the oldest go.
	maxRemembered = 200
	// maxNotes bounds the notes on one site.
	maxNotes = 8
)

// Memories lists the remembered workflows, the newest first.
func (l *Library) Memories(ctx context.Context) ([]Entry, error) { return l.shelved(ctx, memoryShelf) }

// Remember keeps a workflow in the place of those that it outdates.
func (l *Library) Remember(ctx context.Context, w workflow.Workflow, outdates func(Entry) bool) (string, error) {
	w.Name = fmt.Sprintf("%.3x", sha256.Sum256([]byte(w.Sites[0]+" "+w.Request)))
	named, err := w.Written()
	if err != nil {
		return "", err
	}
	entries, err := l.Memories(ctx)
	for i, entry := range entries {
		if err == nil && (i >= maxRemembered-1 || entry.Err == nil && (entry.Name == w.Name || outdates(entry))) {
			err = l.Store.Put(ctx, deletionsOf(entry.Ref)...)
		}
	}
	if err != nil {
		return "", err
	}
	ref := memoryShelf + "/" + w.Name
	return ref, l.write(ctx, ref, named.Source, "remembered")
}

func deletionsOf(ref string) []store.Document {
	return []store.Document{{Shelf: memoryShelf, Name: strings.TrimPrefix(ref, memoryShelf+"/")}, {Shelf: revisionsShelf + ref}, {Shelf: approvalsShelf, Name: ref}}
}

// Forget removes a remembered workflow, or all that is known of a site, or with an empty what
// everything. It returns how many workflows, maps and sites' notes that was.
func (l *Library) Forget(ctx context.Context, what string) (count int, err error) {
	entries, err := l.Memories(ctx)
	notes, failed := l.Notes(ctx)
	sites, unread := l.SiteMemories(ctx)
	if err = cmp.Or(err, failed, unread); err != nil {
		return 0, err
	}
	var gone []store.Document
	for _, entry := range entries {
		if what == "" || entry.Ref == what || entry.Ref == memoryShelf+"/"+what || entry.Err == nil && entry.IsFor(what) {
			gone, count = append(gone, deletionsOf(entry.Ref)...), count+1
		}
	}
	if what == "" {
		gone = append(gone, store.Document{Shelf: lessonsShelf})
	}
	for known := range notes {
		if what == "" || known == site.Of(what) {
			gone, count = append(gone, store.Document{Shelf: notesShelf, Name: known}), count+1
		}
	}
	for origin := range sites {
		if what == "" || origin == what || site.Of(origin) == site.Of(what) {
			gone, count = append(gone, store.Document{Shelf: sitesShelf, Name: origin}), count+1
		}
	}
	return count, l.Store.Put(ctx, gone...)
}

// sitesShelf has, for each origin, its map and the answers that chores there have needed.
const sitesShelf = "sites"

// SiteMemories returns what is kept of each origin, as JSON.
func (l *Library) SiteMemories(ctx context.Context) (map[string]string, error) {
	documents, err := l.Store.Documents(ctx, sitesShelf)
	memories := map[string]string{}
	for _, d := range documents {
		memories[d.Name] = d.Content
	}
	return memories, err
}

// SiteMemory returns that of one origin, or nothing.
func (l *Library) SiteMemory(ctx context.Context, origin string) (string, error) {
	return l.Store.Document(ctx, sitesShelf, origin)
}

// KeepSiteMemory stores it.
func (l *Library) KeepSiteMemory(ctx context.Context, origin, content string) error {
	return l.Store.Put(ctx, store.Document{Shelf: sitesShelf, Name: origin, Content: content})
}

// Notes returns those of each site.
func (l *Library) Notes(ctx context.Context) (map[string][]string, error) {
	documents, err := l.Store.Documents(ctx, notesShelf)
	notes := map[string][]string{}
	for _, d := range documents {
		notes[d.Name] = strings.Split(d.Content, "\n")
	}
	return notes, err
}

// Note adds to what is known of a site.
func (l *Library) Note(ctx context.Context, site string, fresh []string) error {
	all, err := l.Notes(ctx)
	if err != nil || site == "" {
		return err
	}
	notes := all[site]
	for _, note := range fresh {
		notes = append(slices.DeleteFunc(notes, func(old string) bool { return old == note }), note)
	}
	return l.Store.Put(ctx, store.Document{Shelf: notesShelf, Name: site, Content: strings.Join(notes[max(0, len(notes)-maxNotes):], "\n")})
}

// Lesson returns the workflow that a step of a test was learned as, or nil. The key says which step.
func (l *Library) Lesson(ctx context.Context, key string) (*workflow.Workflow, error) {
	content, err := l.Store.Document(ctx, lessonsShelf, key)
	if content == "" {
		return nil, err
	}
	return workflow.Parse("a learned step", []byte(content))
}

// KeepLessons stores them by key.
func (l *Library) KeepLessons(ctx context.Context, lessons map[string]*workflow.Workflow) error {
	var documents []store.Document
	for key, w := range lessons {
		documents = append(documents, store.Document{Shelf: lessonsShelf, Name: key, Content: string(w.Source)})
	}
	return l.Store.Put(ctx, documents...)
}
