package service

import (
	"encoding/xml"
	"os"
	"strings"
	"testing"

	"errand/internal/rig"
)

func TestOddPathsStayPathsInAnEntry(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", "")
	t.Setenv("APPDATA", "")
	launch := Launch{Program: "/my apps/R&D 100%/errand", Home: "/家/<a>", SearchPath: "/bin"}
	for system, want := range map[string]string{"linux": `ExecStart="/my apps/R&D 100%%/errand" serve`, "darwin": "R&amp;D 100%/errand", "windows": `"/my apps/R&D 100%%/errand" service start`} {
		folder := t.TempDir()
		entry, err := EntryFor(system, folder, launch)
		for range 2 {
			if err != nil || !strings.HasPrefix(entry.Path, folder) {
				t.Fatal(entry.Path, err)
			}
			err = entry.Install()
		}
		written, _ := os.ReadFile(map[bool]string{true: entry.Link, false: entry.Path}[system == "linux"])
		if rig.Contains(t, string(written), want, "家"); system == "darwin" && xml.Unmarshal(written, new(any)) != nil {
			t.Errorf("it is no XML:\n%s", written)
		} else if err != nil || entry.Uninstall() != nil || entry.Uninstall() == nil {
			t.Errorf("%s: it is not installed twice and removed once: %v", system, err)
		}
	}
	if _, err := EntryFor("linux", t.TempDir(), Launch{Program: "a\nExecStartPre=b"}); err == nil {
		t.Error("a line break was taken")
	}
}
