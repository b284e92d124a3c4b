package errand_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The architecture's table lists the folders in the order of a request. None may use one that stands above it.
func TestARequestNeverGoesBackThroughTheFolders(t *testing.T) {
	manual, err := os.ReadFile("docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	var order []string
	for _, row := range regexp.MustCompile("(?m)^\\| `internal/(\\w+)` \\|").FindAllStringSubmatch(string(manual), -1) {
		order = append(order, row[1])
	}
	folderOf := func(path string) string { return strings.Split(path, "/")[0] }
	err = fs.WalkDir(os.DirFS("internal"), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || folderOf(path) == "rig" {
			return err
		}
		place := slices.Index(order, folderOf(path))
		if place < 0 {
			t.Errorf("the architecture does not list the folder of %s", path)
		}
		file, err := parser.ParseFile(token.NewFileSet(), "internal/"+path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, imported := range file.Imports {
			used, ours := strings.CutPrefix(strings.Trim(imported.Path.Value, `"`), "errand/internal/")
			if ours && slices.Index(order, folderOf(used)) < place {
				t.Errorf("%s imports %s, which comes before it", path, used)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
