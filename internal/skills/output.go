package skills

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

// output is the argument of tools that can write their result to a file.
type output struct {
	Filename string `json:"filename,omitempty" tool:"advanced"`
}

// save writes a file and returns its path. A name is taken within the output folder, and one
// that leads out of it is a matter for the gate. Without a name, a new one is made with the extension.
func (s *Session) save(ctx context.Context, name, extension string, data []byte) (path string, err error) {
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
		data = []byte(s.hide(string(data)))
	}
	return path, outfile.Write(path, data)
}

func (s *Session) saveResult(ctx context.Context, name, extension string, data []byte) (Reply, error) {
	path, err := s.save(ctx, name, extension, data)
	if err != nil {
		return Reply{}, err
	}
	return Reply{Text: fmt.Sprintf("Saved %s (%d bytes).", path, len(data)), Files: []string{path}}, nil
}

// budgetFor is zero, for no limit, when the result goes to a file.
func (s *Session) budgetFor(to output) int {
	if to.Filename != "" {
		return 0
	}
	return s.Budget
}

// deliver returns a text within the budget, or writes all of it to the file that was named.
func (s *Session) deliver(ctx context.Context, text string, to output) (Reply, error) {
	if text = s.hide(text); to.Filename != "" {
		return s.saveResult(ctx, to.Filename, "", []byte(text))
	}
	return s.read(view.Clip(text, s.Budget, "give a filename to save all of it")), nil
}
