package uploads_test

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"errand/internal/data/uploads"
)

func TestFilesOfOneNameStayApart(t *testing.T) {
	folder := uploads.In(filepath.Join(t.TempDir(), "a [home]"))
	var paths []string
	for _, content := range []string{"May", "June", "May"} {
		added, err := folder.Add("Bob's 收据 (1).pdf", strings.NewReader(content))
		kept, _ := os.ReadFile(added.Path)
		if err != nil || string(kept) != content || filepath.Base(added.Path) != "Bob's 收据 (1).pdf" {
			t.Fatal(added, string(kept), err)
		}
		paths = append(paths, added.Path)
	}
	all, err := folder.List()
	if err != nil || len(all) != 2 || paths[0] != paths[2] {
		t.Fatal(all, paths, err)
	}
	for _, key := range []string{"", ".", "..", "../uploads"} {
		if err := folder.Remove(key); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%q: %v", key, err)
		}
	}
	err = folder.Remove(all[0].Key)
	if left, _ := folder.List(); err != nil || len(left) != 1 || left[0] != all[1] {
		t.Error(left, err)
	}
}

func TestNothingIsKeptOfABadFile(t *testing.T) {
	folder := uploads.In(t.TempDir())
	for _, name := range []string{"", ".", "..", "../a", "a/b", `a\b`, "a\nb", "\xff", strings.Repeat("茶", 100)} {
		if _, err := folder.Add(name, strings.NewReader("text")); !errors.Is(err, uploads.ErrName) {
			t.Errorf("%q: %v", name, err)
		}
	}
	_, err := folder.Add("cut.pdf", io.MultiReader(strings.NewReader("half"), iotest.ErrReader(io.ErrUnexpectedEOF)))
	if left, _ := os.ReadDir(string(folder)); !errors.Is(err, io.ErrUnexpectedEOF) || len(left) > 0 {
		t.Error(left, err)
	}
}
