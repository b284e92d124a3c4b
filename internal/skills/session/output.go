package session

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"time"
	"unicode/utf8"

	"errand/internal/browser"
	"errand/internal/data/outfile"
	"errand/internal/page/view"
)

// OutputArgs is the argument of tools that can write their result to a file.
type OutputArgs struct {
	Filename string `json:"filename,omitempty" tool:"advanced"`
}

// Save writes a file and returns its path. A name is taken within the output folder, and one
// that leads out of it is a matter for the gate. Without a name, a new one is made with the extension.
func (s *Session) Save(ctx context.Context, name, extension string, data []byte) (path string, err error) {
	dated := "page-" + time.Now().Format("20060102-150405") + "." + extension
	if host, diskless := s.Host.(Attacher); diskless {
		path = filepath.Base(cmp.Or(name, dated))
		host.Attach(path, data)
		return path, nil
	}
	if name == "" {
		path, err = browser.Reserve(filepath.Join(s.OutputDir, dated))
	} else {
		path, err = s.permitPath(ctx, "write", name)
	}
	if err != nil {
		return "", err
	}
	if extension == "bin" || utf8.Valid(data) {
		text := s.Hide(string(data))
		if notice := s.MaskedLines(path, text); notice != "" {
			call := &CallOf(ctx).secrets
			call.notices = append(call.notices, notice)
		}
		data = []byte(text)
	}
	return path, outfile.Write(path, data)
}

// SaveReply is Save, with a reply that names the file.
func (s *Session) SaveReply(ctx context.Context, name, extension string, data []byte) (Reply, error) {
	path, err := s.Save(ctx, name, extension, data)
	if err != nil {
		return Reply{}, err
	}
	return Reply{Text: fmt.Sprintf("Saved %s (%d bytes).", path, len(data)), Files: []string{path}}, nil
}

// BudgetFor is zero, for no limit, when the result goes to a file.
func (s *Session) BudgetFor(to OutputArgs) int {
	if to.Filename != "" {
		return 0
	}
	return s.Budget
}

// Deliver returns a text within the budget, or writes all of it to the file that was named.
func (s *Session) Deliver(ctx context.Context, text string, to OutputArgs) (Reply, error) {
	if text = s.Hide(text); to.Filename != "" {
		return s.SaveReply(ctx, to.Filename, "", []byte(text))
	}
	return s.Readout(view.Clip(text, s.Budget, "give a filename to save all of it")), nil
}
