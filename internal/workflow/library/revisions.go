package library

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"

	"errand/internal/data/outfile"
	"errand/internal/data/textfile"
	"errand/internal/page/view"
	"errand/internal/store"
	"errand/internal/workflow"
	"errand/tool"
)

// Revision is a version of a workflow.
type Revision struct {
	Number int       `json:"revision"`
	Why    string    `json:"why"`
	When   time.Time `json:"when"`
	// Diff is from the one before.
	Diff string `json:"diff"`

	text string
}

// Workflow is the one that it had then.
func (r Revision) Workflow() (*workflow.Workflow, error) {
	return workflow.Parse(fmt.Sprint("revision ", r.Number), []byte(r.text))
}

// History lists the revisions of an own or a remembered workflow, the oldest first.
func (l *Library) History(ctx context.Context, ref string) (revisions []Revision, err error) {
	documents, err := l.Store.Documents(ctx, revisionsShelf+ref)
	var last Revision
	for _, d := range documents {
		number, why, _ := strings.Cut(d.Name, " ")
		next := Revision{Why: why, When: d.Changed, text: d.Content}
		next.Number, _ = strconv.Atoi(number)
		if last.text != "" {
			next.Diff = udiff.Unified(fmt.Sprint("revision ", last.Number), fmt.Sprint("revision ", next.Number), last.text, next.text)
		}
		revisions, last = append(revisions, next), next
	}
	return revisions, err
}

// note makes a text the latest revision, unless it is that already.
func (l *Library) note(ctx context.Context, ref, text, why string) error {
	history, err := l.History(ctx, ref)
	if err != nil || text == "" || len(history) > 0 && history[len(history)-1].text == text {
		return err
	}
	return l.Store.Put(ctx, store.Document{Shelf: revisionsShelf + ref, Name: fmt.Sprintf("%06d %s", len(history)+1, why), Content: text})
}

// keepPresent sees to it that what the person last wrote can be had again, and returns the file's path.
// It refuses the file of a later errand, which is not this one's to replace.
func (l *Library) keepPresent(ctx context.Context, name string) (string, error) {
	if err := workflow.CheckName(name); err != nil {
		return "", err
	}
	path, _ := fileIn(l.folder(), name)
	present, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if _, err := workflow.Parse(path, present); errors.Is(err, workflow.ErrNewer) {
		return "", err
	}
	return path, l.note(ctx, name, string(present), "written by hand")
}

// write replaces an own or a remembered workflow.
func (l *Library) write(ctx context.Context, ref string, text []byte, why string) error {
	if err := l.put(ctx, ref, text); err != nil {
		return err
	}
	return l.note(ctx, ref, string(text), why)
}

func (l *Library) put(ctx context.Context, ref string, text []byte) error {
	if name, remembered := strings.CutPrefix(ref, memoryShelf+"/"); remembered {
		return l.Store.Put(ctx, store.Document{Shelf: memoryShelf, Name: name, Content: string(text)})
	}
	path, err := l.keepPresent(ctx, ref)
	if err != nil {
		return err
	}
	return outfile.Write(path, text)
}

// Save makes a workflow the person's own. One that had its name stays in its history.
func (l *Library) Save(ctx context.Context, w *workflow.Workflow, why string) (Entry, error) {
	if err := l.write(ctx, w.Name, w.Source, why); err != nil {
		return Entry{}, err
	}
	entry, err := l.Find(ctx, w.Name)
	if err != nil {
		return entry, err
	}
	return entry, l.prunePictures(ctx, entry)
}

// Remove takes away an own workflow, with its approval and its pictures. Its history stays.
func (l *Library) Remove(ctx context.Context, name string) error {
	if source, _, shared := strings.Cut(name, "/"); shared && workflow.CheckName(source) == nil {
		return fmt.Errorf("%s is not your own: see `errand workflow source rm` and `errand memory forget`", name)
	}
	path, err := l.keepPresent(ctx, name)
	if err == nil {
		err = os.Remove(path)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return notFound(name)
	}
	if err != nil {
		return err
	}
	return l.Store.Put(ctx, store.Document{Shelf: approvalsShelf, Name: name}, store.Document{Shelf: picturesShelf + name})
}

// Revert goes back to a revision. Zero means the last that differs from what is there now.
func (l *Library) Revert(ctx context.Context, ref string, number int) (int, error) {
	removed := false
	if !strings.HasPrefix(ref, memoryShelf+"/") {
		path, err := l.keepPresent(ctx, ref)
		if err != nil {
			return 0, err
		}
		_, err = os.Stat(path)
		removed = err != nil
	}
	history, err := l.History(ctx, ref)
	if number == 0 && removed {
		number = len(history)
	} else if number == 0 {
		number = len(history) - 1
	}
	if number < 1 || number > len(history) {
		return 0, cmp.Or(err, fmt.Errorf("%s has no such revision to go back to: it has %d", ref, len(history)))
	}
	return number, l.write(ctx, ref, []byte(history[number-1].text), fmt.Sprint("went back to revision ", number))
}

// Repair gives the steps of a plan their new targets, and returns what to tell the person. It
// changes only own and remembered workflows, and only if nobody else has in the meantime.
func (l *Library) Repair(ctx context.Context, p *Plan, targets map[*workflow.Step]view.Description, why string) (told []string, err error) {
	repaired, seen := &Plan{Plan: workflow.Plan{Undeclared: p.Undeclared}}, map[string]*workflow.Workflow{}
	for _, entry := range p.Entries {
		own := map[*workflow.Step]view.Description{}
		for step := range entry.Steps.All() {
			if target, ok := targets[step]; ok {
				own[step] = target
			}
		}
		if len(own) > 0 && seen[entry.Ref] == nil {
			fresh, err := entry.Retargeted(own)
			if err != nil {
				return told, err
			}
			outcome := "is not changed, since it is not your own; this would repair it"
			if now, err := l.Find(ctx, entry.Ref); (entry.Origin == Own || entry.Origin == Remembered) && err == nil && string(now.Source) == string(entry.Source) {
				if err := l.write(ctx, entry.Ref, fresh.Source, why); err != nil {
					return told, err
				}
				fresh.Name, seen[entry.Ref], outcome = entry.Name, fresh, "is repaired; `errand workflow revert "+entry.Ref+"` goes back"
			}
			told = append(told, fmt.Sprintf("%s %s:\n%s", entry.Ref, outcome, udiff.Unified("before", "after", string(entry.Source), string(fresh.Source))))
		}
	}
	for _, entry := range p.Entries {
		entry.Workflow = cmp.Or(seen[entry.Ref], entry.Workflow)
		repaired.Entries = append(repaired.Entries, entry)
	}
	if p.Approved { // a repair finds the same control, and widens nothing
		err = l.Approve(ctx, repaired, true)
	}
	return told, err
}

// Text is what an own workflow's file holds, even if it cannot be read as a workflow. It is nil if there is no file.
func (l *Library) Text(name string) ([]byte, error) {
	if err := workflow.CheckName(name); err != nil {
		return nil, err
	}
	path, exists := fileIn(l.folder(), name)
	if !exists {
		return nil, nil
	}
	return textfile.Read(path)
}

// Rename saves renamed in the place of an own workflow, with its history, its pictures and its approval.
func (l *Library) Rename(ctx context.Context, old Entry, renamed *workflow.Workflow, lookup func(string) *tool.Tool) error {
	was, unsound := l.Plan(ctx, old, lookup)
	history, err := l.History(ctx, old.Ref)
	if err != nil {
		return err
	}
	if _, err := l.keepPresent(ctx, renamed.Name); err != nil {
		return err
	}
	for _, revision := range history {
		if err := l.note(ctx, renamed.Name, revision.text, revision.Why); err != nil {
			return err
		}
	}
	entry, err := l.Save(ctx, renamed, "renamed from "+old.Ref)
	if err != nil {
		return err
	}
	if err := l.CopyPictures(ctx, old.Ref, entry.Ref); err != nil {
		return err
	}
	if now, err := l.Plan(ctx, entry, lookup); err == nil && unsound == nil && was.Approved {
		now.Undeclared = was.Undeclared
		if err := l.Approve(ctx, now, true); err != nil {
			return err
		}
	}
	return l.Remove(ctx, old.Ref)
}
