package engine

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"errand/internal/data/outfile"
	"errand/internal/run/sheet"
	"errand/internal/store"
)

const (
	// resultsShelf has a mark for each file of results as errand last wrote it, by its path.
	resultsShelf = "results"
	// maxResultsNames is how many numbered names are tried for it in one place.
	maxResultsNames = 100
	// A file that takes longer than slowWrite is written again only after writePause times as long.
	slowWrite  = 500 * time.Millisecond
	writePause = 10
)

// resultsFile keeps a sheet's results in a file. It replaces only what it wrote itself for the same job, and nobody
// has changed since. Otherwise it takes the next free name.
type resultsFile struct {
	store *store.Store
	sheet *sheet.Sheet
	// input is the person's file, and folder errand's own for output.
	input, folder string
	// path is where it was last written, and due the time from which that is worth doing again.
	path string
	due  time.Time
}

// update is write for a run that goes on whatever comes of it.
func (f *resultsFile) update(ctx context.Context, atWork *sheet.Row) {
	started := time.Now()
	if started.Before(f.due) {
		return
	}
	_ = f.write(ctx, atWork) // the write at the end reports a failure
	if took := time.Since(started); took > slowWrite {
		f.due = time.Now().Add(writePause * took)
	}
}

func (f *resultsFile) write(ctx context.Context, atWork *sheet.Row) (err error) {
	ctx = context.WithoutCancel(ctx)
	results := f.sheet.Results(atWork)
	for _, wanted := range f.sheet.ResultsPaths(f.folder) {
		var data []byte
		if data, err = results.Encode(wanted); err != nil {
			wanted = strings.TrimSuffix(wanted, filepath.Ext(wanted)) + ".csv" // which holds a cell of any length
			data, _ = results.Encode(wanted)
		}
		path := f.freeName(ctx, wanted)
		if path == "" {
			err = fmt.Errorf("%s and the names after it are all taken: remove some", wanted)
			continue
		}
		if err = outfile.Write(path, data); err == nil {
			f.path = path
			return f.store.Put(ctx, store.Document{Shelf: resultsShelf, Name: path, Content: f.mark(data)})
		}
	}
	return err
}

func (f *resultsFile) mark(data []byte) string {
	return fmt.Sprintf("%s %x", f.sheet.Job, sha256.Sum256(data))
}

// freeName returns the first of a path and its numbered forms that may be written, or nothing.
func (f *resultsFile) freeName(ctx context.Context, wanted string) string {
	extension := filepath.Ext(wanted)
	path := wanted
	for number := 2; number <= maxResultsNames; number++ {
		data, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			return path
		}
		mark, _ := f.store.Document(ctx, resultsShelf, path) // without one, the file is left alone
		if err == nil && mark == f.mark(data) && !outfile.Same(path, f.input) {
			return path
		}
		path = fmt.Sprint(strings.TrimSuffix(wanted, extension), "-", number, extension)
	}
	return ""
}
