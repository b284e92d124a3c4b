package browser

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/chromedp/cdproto/network"

	"errand/internal/data/outfile"
)

// cookieBackup is a file in a kept profile. It outlasts a crash.
const cookieBackup = "errand.cookies"

type cookieName struct{ domain, path, name string }

type cookieSet map[cookieName]bool

func (s cookieSet) has(c *network.Cookie) bool { return s[cookieName{c.Domain, c.Path, c.Name}] }

// cookieFile is the browser's SQLite database of cookies, whose place differs between systems.
func cookieFile(dir string) string {
	if path := filepath.Join(dir, "Default", "Network", "Cookies"); exists(path) {
		return path
	}
	return filepath.Join(dir, "Default", "Cookies")
}

func (s *cookieStore) backUp() error {
	if len(s.protected) == 0 {
		return nil
	}
	content, err := os.ReadFile(cookieFile(s.dir))
	if err != nil {
		return err
	}
	return outfile.Write(filepath.Join(s.dir, cookieBackup), content)
}

func (s *cookieStore) dropBackup() {
	if s.dir != "" {
		_ = os.Remove(filepath.Join(s.dir, cookieBackup))
	}
}

// restoreBackup undoes what a browser deleted in a start that failed. No browser of errand's may be running.
func (s *cookieStore) restoreBackup() error {
	backup, file := filepath.Join(s.dir, cookieBackup), cookieFile(s.dir)
	if s.dir == "" || !exists(backup) {
		return nil
	}
	before, _, err := readCookieFile(backup)
	if err != nil {
		return err
	}
	now, _, err := readCookieFile(file)
	if err != nil {
		return err
	}
	if len(now) >= len(before) {
		return os.Remove(backup)
	}
	if err := os.Rename(backup, file); err != nil {
		return fmt.Errorf("cannot restore the profile's cookies: %w", err)
	}
	return nil
}
