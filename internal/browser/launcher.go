package browser

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// packaging is a way of installing programs that confines them.
type packaging string

const (
	snap    packaging = "snap"
	flatpak packaging = "Flatpak"
)

// sandbox is the package that confines a browser. The zero value is for one that sees the files that errand sees.
type sandbox struct {
	kind packaging
	// name is that of the snap, or the Flatpak's id.
	name string
}

const (
	// maxLaunchers bounds a chain of links and scripts, and maxLauncherSize is what is read of each, in bytes.
	maxLaunchers    = 8
	maxLauncherSize = 16 << 10
)

var (
	runsSnap    = regexp.MustCompile(`(?m)^[^#\n]*\bsnap run +(?:-\S+ +)*([a-z0-9][\w-]*)`)
	runsFlatpak = regexp.MustCompile(`(?m)^[^#\n]*\bflatpak run +(?:-\S+ +)*([\w-]+(?:\.[\w-]+){2,})`)
	// execsProgram matches the line with which a script hands over, as Ubuntu's chromium-browser does to the snap.
	execsProgram = regexp.MustCompile(`(?m)^exec +["']?(/[^\s"'$]+)["']? `)
)

// sandboxOf follows links and scripts from a program to the package that they start, and reports whether that is there.
func sandboxOf(program string) (s sandbox, installed bool) {
	for range maxLaunchers {
		if target, err := os.Readlink(program); err == nil {
			if filepath.Base(target) == "snap" { // which tells from the link's name what to run
				return snapOf(program), true
			}
			if !filepath.IsAbs(target) {
				target = filepath.Join(filepath.Dir(program), target)
			}
			program = target
			continue
		}
		if strings.HasSuffix(filepath.Dir(program), "/snap/bin") && !exists(program) {
			return snapOf(program), false
		}
		script := readScript(program)
		if match := runsSnap.FindStringSubmatch(script); match != nil {
			return sandbox{snap, match[1]}, true
		}
		if match := runsFlatpak.FindStringSubmatch(script); match != nil {
			return sandbox{flatpak, match[1]}, true
		}
		match := execsProgram.FindStringSubmatch(script)
		if match == nil {
			break
		}
		program = match[1]
	}
	return sandbox{}, true
}

// snapOf takes a snap's command, which is named SNAP or SNAP.APP.
func snapOf(command string) sandbox {
	name, _, _ := strings.Cut(filepath.Base(command), ".")
	return sandbox{snap, name}
}

// readScript returns the start of a script, or nothing for any other file.
func readScript(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, maxLauncherSize))
	if !strings.HasPrefix(string(start), "#!") {
		return ""
	}
	return string(start)
}
