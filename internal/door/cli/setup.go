package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"errand/internal/browser"
	"errand/internal/data/picture"
	"errand/internal/engine"
	"errand/internal/plan/pilot"
	"errand/internal/setup"
	"errand/internal/setup/ollamad"
)

func (a *app) setupCommand() *cobra.Command {
	var f flags
	var yes, noModel, ocr bool
	var source string
	cmd := newCommand("setup", "Install what is missing: a browser, Ollama and a model")
	cmd.RunE = command(func(ctx context.Context, _ []string) error {
		if source != "" && source != setup.SourceLibrary && source != setup.SourceHub {
			return usagef("--model-source is ollama or hf, not %q", source)
		}
		installer := setup.Installer{Home: a.home, Output: a.stderr, Dialogue: setup.Dialogue{Confirm: a.confirm(yes), Say: a.say}}
		if err := a.setUpBrowser(ctx, installer, f.options.Browser.ExecutablePath); err != nil {
			return err
		}
		if installed, _ := picture.Installed(ctx); ocr && slices.ContainsFunc(picture.Languages, func(name string) bool { return !slices.Contains(installed, name) }) {
			if err := installer.OCR(ctx); err != nil {
				return err
			}
		}
		if kind, _ := pilot.SplitModel(f.options.Model.Name); kind != "ollama" {
			a.print("Model: %s", f.options.Model.Name)
			return nil
		}
		if err := a.setUpOllama(ctx, installer, f.options.Model.URL); err != nil || noModel {
			return err
		}
		return a.withOllama(ctx, &f, func(server *ollamad.Server) error {
			return a.setUpModel(ctx, server, f.options.Model.Name, source, installer.Dialogue)
		})
	})
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "install without asking")
	cmd.Flags().BoolVar(&noModel, "no-model", false, "install the programs, but no model")
	cmd.Flags().BoolVar(&ocr, "ocr", false, "install Tesseract too, for reading pictures")
	cmd.Flags().StringVar(&source, "model-source", "", "take the model only from this `source`: ollama or hf")
	cmd.Flags().StringVar(&f.options.Browser.ExecutablePath, "executable-path", "", "`path` of Chrome, Chromium or Edge")
	f.addServer(cmd.Flags())
	return cmd
}

func (a *app) confirm(yes bool) func(context.Context, string) (bool, error) {
	return func(ctx context.Context, question string) (bool, error) {
		if yes {
			a.say(question + " Yes (--yes).")
			return true, nil
		}
		if !a.attended {
			a.say(question + "\nerrand: there is no terminal to answer in: add --yes")
			return false, exit(exitNeedsHuman)
		}
		answer, err := a.prompt(ctx, question+" [y/N] ")
		return isYes(answer), err
	}
}

func (a *app) setUpBrowser(ctx context.Context, installer setup.Installer, configured string) error {
	path, err := browser.Find(configured)
	if err != nil && configured == "" {
		if err = installer.Browser(ctx); err == nil {
			path, err = browser.Find("")
		}
	}
	return a.printUnless(err, "Browser: %s", path)
}

func (a *app) setUpOllama(ctx context.Context, installer setup.Installer, address string) error {
	program, _, missing := ollamad.Program(a.home)
	where := cmp.Or(address, os.Getenv("OLLAMA_HOST"))
	if where == "" && missing != nil {
		if err := installer.Ollama(ctx); err != nil {
			return err
		}
		if program, _, missing = ollamad.Program(a.home); missing != nil {
			return errors.New("the new Ollama is not on the PATH yet: open a new terminal and run `errand setup` again")
		}
	}
	a.print("Ollama: %s", cmp.Or(where, program))
	return nil
}

func (a *app) setUpModel(ctx context.Context, server *ollamad.Server, configured, source string, dialogue setup.Dialogue) error {
	_, name := pilot.SplitModel(configured)
	var err error
	switch {
	case name == "":
		if name, err = a.defaultModel(ctx, server, source, dialogue); err == nil {
			err = saveSettings(a.home, [2]string{"model", "ollama:" + name})
		}
	case checkInstalled(ctx, server, name) != nil:
		if err = dialogue.Require(ctx, fmt.Sprintf("Download the model %s?", name)); err == nil {
			_, err = a.puller(server).Pull(ctx, "ollama:"+name)
		}
	}
	a.endLine()
	return a.printUnless(err, "Model: ollama:%s\nReady. Try: errand demo", name)
}

// defaultModel returns the best model of the catalogue that is installed, or else gets the
// best that the machine can run.
func (a *app) defaultModel(ctx context.Context, server *ollamad.Server, source string, dialogue setup.Dialogue) (string, error) {
	if name, err := engine.DefaultModel(ctx, server); err == nil && setup.Preferred([]string{name}) != "" {
		return name, nil
	}
	candidates, err := setup.FittingHere(ctx)
	if err != nil {
		return "", err
	}
	return a.puller(server).PullDefault(ctx, candidates, source, dialogue)
}
