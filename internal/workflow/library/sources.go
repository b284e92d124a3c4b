package library

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"errand/internal/store"
	"errand/internal/workflow"
	"errand/internal/workflow/share"
)

const (
	// staleAfter is the age at which a source is fetched again before it is used.
	staleAfter = 24 * time.Hour
	// refreshTimeout bounds that, since the copy at hand will do.
	refreshTimeout = 5 * time.Second
)

// Source is a publisher whose workflows the person has taken. Its JSON is a stored format.
type Source struct {
	Name    string `json:"name"`
	Address string `json:"address"`
	Key     string `json:"key"`
	// Manifest is the last that was accepted, at the time Synced.
	Manifest share.Manifest `json:"manifest"`
	Synced   time.Time      `json:"synced"`
}

// Sources lists them by name.
func (l *Library) Sources(ctx context.Context) ([]Source, error) {
	documents, err := l.Store.Documents(ctx, sourcesShelf)
	sources := make([]Source, len(documents))
	for i, d := range documents {
		err = cmp.Or(err, json.Unmarshal([]byte(d.Content), &sources[i]))
	}
	return sources, err
}

// Source returns the one with a name.
func (l *Library) Source(ctx context.Context, name string) (Source, error) {
	sources, err := l.Sources(ctx)
	if i := slices.IndexFunc(sources, func(s Source) bool { return s.Name == name }); i >= 0 {
		return sources[i], err
	}
	return Source{}, cmp.Or(err, fmt.Errorf("there is no source %q: see `errand workflow source list`", name))
}

// AddSource takes a source, if it is signed with the key.
func (l *Library) AddSource(ctx context.Context, name, address, key string) (changes []string, err error) {
	if workflow.CheckName(name) != nil || name == memoryShelf {
		return nil, fmt.Errorf("%q cannot name a source: use letters, digits, - and _", name)
	}
	if _, err := l.Source(ctx, name); err == nil {
		return nil, fmt.Errorf("there is a source %s already: remove it first, or choose another name", name)
	}
	source := Source{Name: name}
	if source.Address, err = share.Locate(address); err == nil {
		source.Key, err = share.PublicKey(key)
	}
	if err != nil {
		return nil, err
	}
	return l.Sync(ctx, source)
}

// RemoveSource takes away a source with its workflows and their approvals.
func (l *Library) RemoveSource(ctx context.Context, name string) error {
	source, err := l.Source(ctx, name)
	if err != nil {
		return err
	}
	gone := []store.Document{{Shelf: sourcesShelf, Name: name}, {Shelf: sharedShelf + name}}
	for _, item := range source.Manifest.Workflows {
		gone = append(gone, store.Document{Shelf: approvalsShelf, Name: name + "/" + item.Name})
	}
	return l.Store.Put(ctx, gone...)
}

// Sync replaces all of a source's workflows or none, and says what has changed.
func (l *Library) Sync(ctx context.Context, source Source) (changes []string, err error) {
	manifest, fetched, err := share.Fetch(ctx, source.Address, source.Key, source.Manifest.Serial)
	if err != nil {
		return nil, fmt.Errorf("the source %s is not taken, and nothing is replaced: %w", source.Name, err)
	}
	before, err := l.shelved(ctx, source.Name)
	if err != nil {
		return nil, err
	}
	documents := []store.Document{{Shelf: sharedShelf + source.Name}}
	for i, w := range fetched {
		documents = append(documents, store.Document{Shelf: sharedShelf + source.Name, Name: w.Name, Content: string(w.Source)})
		ref, version := source.Name+"/"+w.Name, manifest.Workflows[i].Version
		at := slices.IndexFunc(before, func(e Entry) bool { return e.Ref == ref && e.Err == nil })
		if at < 0 {
			changes = append(changes, fmt.Sprintf("%s: new, version %d", ref, version))
			continue
		}
		if string(before[at].Source) != string(w.Source) {
			changes = append(changes, fmt.Sprintf("%s: now version %d%s; an approval of the last does not carry over", ref, version, describeAdditions(before[at].Workflow, w)))
		}
		before = slices.Delete(before, at, at+1)
	}
	for _, entry := range before {
		changes = append(changes, entry.Ref+": withdrawn")
	}
	source.Manifest, source.Synced = manifest, time.Now()
	return changes, l.Store.Put(ctx, append(documents, store.Document{Shelf: sourcesShelf, Name: source.Name, Content: workflow.Inline(source)})...)
}

func describeAdditions(old, fresh *workflow.Workflow) (text string) {
	for _, site := range fresh.Sites {
		if !slices.Contains(old.Sites, site) {
			text += ", with the further site " + site
		}
	}
	for _, effect := range fresh.Effects {
		if !slices.Contains(old.Effects, effect) {
			text += ", with the further effect " + string(effect)
		}
	}
	return text
}

// Refresh syncs the stale sources that a Ref may be from, or with an empty one all. What fails is
// told like a change, since the copies at hand are still sound.
func (l *Library) Refresh(ctx context.Context, ref string) (changes []string) {
	if _, own := fileIn(l.folder(), ref); own || isFile(ref) {
		return nil
	}
	sources, err := l.Sources(ctx)
	for _, source := range sources {
		has := slices.ContainsFunc(source.Manifest.Workflows, func(item share.Item) bool { return item.Name == ref })
		if time.Since(source.Synced) > staleAfter && (ref == "" || has || strings.HasPrefix(ref, source.Name+"/")) {
			hurried, cancel := context.WithTimeout(ctx, refreshTimeout)
			more, failed := l.Sync(hurried, source)
			cancel()
			changes, err = append(changes, more...), errors.Join(err, failed)
		}
	}
	if err != nil {
		changes = append(changes, err.Error())
	}
	return changes
}
