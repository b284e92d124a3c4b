package library

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"

	"errand/internal/page/view"
	"errand/internal/store"
	"errand/internal/workflow"
)

// picturesShelf is followed by a Ref. Each document is a JPEG in base 64, named by the digest of a target.
const picturesShelf = "pictures/"

func pictureName(target *view.Description) string {
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(workflow.Inline(target))))
}

// Picture shows a workflow's target as a run once found it. It is empty if none has.
func (l *Library) Picture(ctx context.Context, ref string, target *view.Description) ([]byte, error) {
	content, err := l.Store.Document(ctx, picturesShelf+ref, pictureName(target))
	if err != nil {
		return nil, err
	}
	return base64.StdEncoding.DecodeString(content)
}

// KeepPicture stores what Picture returns.
func (l *Library) KeepPicture(ctx context.Context, ref string, target *view.Description, jpeg []byte) error {
	return l.Store.Put(ctx, store.Document{Shelf: picturesShelf + ref, Name: pictureName(target), Content: base64.StdEncoding.EncodeToString(jpeg)})
}

// prunePictures forgets those of targets that an entry no longer has.
func (l *Library) prunePictures(ctx context.Context, entry Entry) error {
	var names []string
	for step := range entry.Steps.All() {
		names = append(names, pictureName(step.Target))
	}
	pictures, err := l.Store.Documents(ctx, picturesShelf+entry.Ref)
	if err != nil {
		return err
	}
	pictures = slices.DeleteFunc(pictures, func(d store.Document) bool { return slices.Contains(names, d.Name) })
	for i := range pictures {
		pictures[i].Content = ""
	}
	return l.Store.Put(ctx, pictures...)
}

// CopyPictures gives one workflow those of another.
func (l *Library) CopyPictures(ctx context.Context, from, to string) error {
	pictures, err := l.Store.Documents(ctx, picturesShelf+from)
	if err != nil {
		return err
	}
	for i := range pictures {
		pictures[i].Shelf = picturesShelf + to
	}
	return l.Store.Put(ctx, pictures...)
}
