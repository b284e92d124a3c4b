package setup

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"errand/internal/setup/ollamad"
)

// recipe is the commands with which one package manager installs a program.
type recipe struct {
	asRoot   bool
	commands []string
}

var browserRecipes = []recipe{
	{true, []string{"apt-get update", "apt-get install -y chromium"}},
	{true, []string{"dnf install -y chromium"}},
	{true, []string{"pacman -S --noconfirm chromium"}},
	{true, []string{"zypper install -y chromium"}},
	{true, []string{"apk add chromium"}},
	{false, []string{"brew install --cask google-chrome"}},
	{false, []string{"winget install --exact --id Google.Chrome"}},
}

// Debian and Ubuntu have no package of Ollama, so there it comes from conda-forge.
var ollamaRecipes = []recipe{
	{true, []string{"pacman -S --noconfirm ollama"}},
	{false, []string{"brew install ollama"}},
	{false, []string{"winget install --exact --id Ollama.Ollama"}},
}

var ocrRecipes = []recipe{
	{true, []string{"apt-get update", "apt-get install -y tesseract-ocr tesseract-ocr-chi-sim"}},
	{true, []string{"dnf install -y tesseract tesseract-langpack-chi_sim"}},
	{true, []string{"pacman -S --noconfirm tesseract tesseract-data-eng tesseract-data-chi_sim"}},
	{true, []string{"apk add tesseract-ocr tesseract-ocr-data-eng tesseract-ocr-data-chi_sim"}},
	{false, []string{"brew install tesseract tesseract-lang"}},
}

// Installer installs programs, each after asking.
type Installer struct {
	Home string
	Dialogue
	// Output receives what the package manager prints.
	Output io.Writer
}

// Browser installs a browser with the system's package manager.
func (i Installer) Browser(ctx context.Context) error {
	commands := usable(browserRecipes)
	if commands == nil {
		return errors.New("errand knows no package manager here: install Chrome, Chromium or Edge, and run `errand setup` again")
	}
	return i.run(ctx, "a browser", commands)
}

// OCR installs Tesseract, with English and Chinese.
func (i Installer) OCR(ctx context.Context) error {
	commands := usable(ocrRecipes)
	if commands == nil {
		return errors.New("errand knows no package of Tesseract here: install it with the languages eng and chi_sim, and put it on the PATH")
	}
	return i.run(ctx, "Tesseract", commands)
}

// Ollama installs Ollama with the system's package manager, or else privately with micromamba.
func (i Installer) Ollama(ctx context.Context) error {
	if commands := usable(ollamaRecipes); commands != nil {
		return i.run(ctx, "Ollama", commands)
	}
	micromamba, err := exec.LookPath("micromamba")
	if err != nil {
		if err := i.Require(ctx, "Download micromamba from its makers, to install Ollama with?"); err != nil {
			return err
		}
		micromamba = filepath.Join(i.Home, "bin", "micromamba")
		if err := fetchMicromamba(ctx, micromambaReleases, micromamba); err != nil {
			return fmt.Errorf("cannot get micromamba (%w): install it, or Ollama from ollama.com, and run `errand setup` again", err)
		}
	}
	build := "ollama=*=cpu*"
	if _, err := exec.LookPath("nvidia-smi"); err == nil || runtime.GOOS == "darwin" {
		build = "ollama" // the solver then takes the build for the graphics card
	}
	return i.run(ctx, "a private Ollama", [][]string{{
		micromamba, "create", "--yes", "--quiet", "--root-prefix", filepath.Join(i.Home, "mamba"), "--prefix", ollamad.Prefix(i.Home),
		"--override-channels", "--channel", "conda-forge", build,
	}})
}

// usable returns the commands of the first recipe whose package manager is installed.
func usable(recipes []recipe) (commands [][]string) {
	for _, r := range recipes {
		if _, err := exec.LookPath(strings.Fields(r.commands[0])[0]); err != nil {
			continue
		}
		for _, command := range r.commands {
			if r.asRoot && os.Geteuid() != 0 {
				command = "sudo " + command
			}
			commands = append(commands, strings.Fields(command))
		}
		break
	}
	return commands
}

func (i Installer) run(ctx context.Context, what string, commands [][]string) error {
	var shown []string
	for _, command := range commands {
		shown = append(shown, strings.Join(command, " "))
	}
	if err := i.Require(ctx, fmt.Sprintf("Install %s with `%s`?", what, strings.Join(shown, " && "))); err != nil {
		return err
	}
	for n, command := range commands {
		cmd := exec.CommandContext(ctx, command[0], command[1:]...)
		cmd.Stdout, cmd.Stderr = i.Output, i.Output
		cmd.Env = append(os.Environ(), "DEBIAN_FRONTEND=noninteractive")
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("`%s` failed (%w): mend what it reports above, and run `errand setup` again", shown[n], err)
		}
	}
	return nil
}
