package browser

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"errand/internal/data/outfile"
)

// A kept profile is moved into a confined browser's reach only while that runs. At rest the logins are where
// they always were, so they outlast the package, and another browser finds them.

// loanMark is a file in a profile that names the folder where its contents are. It outlasts a crash.
const (
	loanMark   = "errand.lent"
	loanPrefix = "profile-"
)

// lend moves the browser's part of a kept profile into its sandbox.
func (p *profile) lend() error {
	lent, err := p.sandbox.newFolder(loanPrefix)
	if err != nil {
		return err
	}
	if err := outfile.Write(filepath.Join(p.dir, loanMark), []byte(lent)); err != nil {
		return err
	}
	p.lent = lent
	return moveContents(p.dir, lent)
}

// takeBack undoes lend, also one that was cut short, unless a browser still has the contents open.
func takeBack(dir string) error {
	mark := filepath.Join(dir, loanMark)
	content, err := os.ReadFile(mark)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	lent := string(content)
	isLoan := filepath.Base(filepath.Dir(lent)) == ".errand" && strings.HasPrefix(filepath.Base(lent), loanPrefix)
	if !isLoan || !exists(lent) {
		return fmt.Errorf("the profile in %s was moved to %s for a confined browser, and is not there: "+
			"put it back there, or delete %s and sign in again", dir, lent, mark)
	}
	if err := clearSingleton(lent); err != nil {
		return err
	}
	if err := moveContents(lent, dir); err != nil {
		return err
	}
	if err := os.Remove(mark); err != nil {
		return err
	}
	return os.RemoveAll(lent)
}

// moveContents moves all that is the browser's, in place of what has the same name.
func moveContents(from, to string) error {
	entries, err := os.ReadDir(from)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := entry.Name()
		if isBystander(name) || strings.HasPrefix(name, "errand.") {
			continue
		}
		if err := os.RemoveAll(filepath.Join(to, name)); err != nil {
			return err
		}
		if err := outfile.Move(filepath.Join(from, name), filepath.Join(to, name)); err != nil {
			return err
		}
	}
	return nil
}
