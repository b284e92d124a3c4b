package skills

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"errand/internal/browser"
	"errand/internal/outfile"
	"errand/internal/view"
	"errand/tool"
)

// output is the argument of tools that can write their result to a file.
type output struct {
	Filename string `json:"filename,omitempty" tool:"advanced"`
}

// save writes a file and returns its path. A name is taken within the output folder, and one
// that leads out of it is a matter for the gate. Without a name, a new one is made with the extension.
func (s *Session) save(ctx context.Context, name, extension string, data []byte) (path string, err error) {
	if name == "" {
		path, err = browser.Reserve(filepath.Join(s.options.OutputDir, "page-"+time.Now().Format("20060102-150405")+"."+extension))
	} else {
		path, err = s.permitPath(ctx, "write", name)
	}
	if err != nil {
		return "", err
	}
	return path, outfile.Write(path, data)
}

// permitPath takes a name within the output folder, and asks the gate about one that leads out of it.
func (s *Session) permitPath(ctx context.Context, action, name string) (string, error) {
	path := name
	if !filepath.IsAbs(name) {
		path = filepath.Join(s.options.OutputDir, name)
	}
	if inside, _ := filepath.Rel(s.options.OutputDir, path); filepath.IsLocal(inside) {
		return path, nil
	}
	return path, tool.Permit(ctx, tool.Intent{Effect: tool.File, Summary: action + " " + path + ", outside the output folder"})
}

// permitReading is permitPath for a file to read, which may be in the working folder too.
func (s *Session) permitReading(ctx context.Context, name string) (string, error) {
	if _, err := os.Stat(filepath.Join(s.options.OutputDir, name)); err != nil {
		if _, err := os.Stat(name); err == nil {
			name, _ = filepath.Abs(name)
		}
	}
	return s.permitPath(ctx, "read", name)
}

func (s *Session) saveResult(ctx context.Context, name, extension string, data []byte) (tool.Result, error) {
	path, err := s.save(ctx, name, extension, data)
	if err != nil {
		return tool.Result{}, err
	}
	return tool.Result{Text: fmt.Sprintf("Saved %s (%d bytes).", path, len(data)), Files: []string{path}}, nil
}

// budgetFor is zero, for no limit, when the result goes to a file.
func (s *Session) budgetFor(to output) int {
	if to.Filename != "" {
		return 0
	}
	return s.options.Budget
}

// deliver returns a text within the budget, or writes all of it to the file that was named.
func (s *Session) deliver(ctx context.Context, text string, to output) (tool.Result, error) {
	if text = s.secrets.hide(text); to.Filename != "" {
		return s.saveResult(ctx, to.Filename, "", []byte(text))
	}
	return s.read(view.Clip(text, s.options.Budget, "give a filename to save all of it")), nil
}

// permitFiles checks that the files can be read, asks the gate, and returns their absolute paths.
func permitFiles(ctx context.Context, paths []string, to string) ([]string, error) {
	var absolute []string
	for _, path := range paths {
		path, err := filepath.Abs(path)
		if err == nil {
			path, err = filepath.EvalSymlinks(path) // so that the question names what is really sent
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read a file: %w", err)
		}
		absolute = append(absolute, path)
	}
	if len(paths) == 0 {
		return nil, nil
	}
	return absolute, tool.Permit(ctx, tool.Intent{Effect: tool.File, Summary: fmt.Sprintf("give %q to %s", absolute, view.Inline(to, 120))})
}
