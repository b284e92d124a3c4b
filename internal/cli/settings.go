package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"errand/internal/pilot"
)

// oneOff are the flags that belong to one command line, and are no settings.
var oneOff = []string{
	"help", "json", "url", "yes", "no-model", "limit", "full", "ocr",
	"output", "target", "where", "field", "detail", "links", "max-pages", "compare", "key", "sheet",
	"save", "fresh", "set", "set-from", "dry-run", "happened", "did-not-happen", "skip-row", "param", "name", "description", "revoke", "all", "junit",
	"site", "for-run", "always",
	"detach", "at", "in", "every", "daily", "cron", "missed", "workflow", "first", "table", "screenshot", "when", "ignore", "resume",
}

func settingsPath(home string) string { return filepath.Join(home, "config.yaml") }

// readSettings returns the file's document, which holds one mapping.
func readSettings(home string) (*yaml.Node, error) {
	path := settingsPath(home)
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		return nil, err
	}
	var document yaml.Node
	if err := yaml.Unmarshal(data, &document); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(document.Content) == 0 || document.Content[0].Tag == "!!null" {
		comments := "" // all that an otherwise empty file can hold, and the parser drops them
		if len(document.Content) == 0 {
			comments = strings.TrimSpace(strings.TrimPrefix(string(data), "\ufeff"))
		}
		return &yaml.Node{Kind: yaml.DocumentNode, HeadComment: comments, Content: []*yaml.Node{{Kind: yaml.MappingNode}}}, nil
	}
	if document.Content[0].Kind != yaml.MappingNode {
		return nil, fmt.Errorf("%s: write one setting to a line, such as `headless: true`", path)
	}
	return &document, nil
}

// applySettings gives each flag that was not used its value from ERRAND_NAME, or else from the file.
func applySettings(cmd *cobra.Command, home string) error {
	document, err := readSettings(home)
	if err != nil {
		return err
	}
	inFile := map[string]*yaml.Node{}
	for pair := range slices.Chunk(document.Content[0].Content, 2) {
		key := pair[0]
		if !isSetting(cmd.Root(), key.Value) {
			return fmt.Errorf("%s:%d: there is no setting %q; settings are named as their flags are", settingsPath(home), key.Line, key.Value)
		} else if inFile[key.Value] != nil {
			return fmt.Errorf("%s:%d: %s is set twice", settingsPath(home), key.Line, key.Value)
		}
		inFile[key.Value] = pair[1]
	}
	// An address and a key in the file belong to the file's model, and must not go with another.
	if saved, given := inFile["model"], givenValue(cmd, "model"); saved != nil && given != "" {
		savedKind, _ := pilot.SplitModel(saved.Value)
		if givenKind, _ := pilot.SplitModel(given); givenKind != savedKind {
			delete(inFile, "model-url")
			delete(inFile, "model-key")
		}
	}
	var failures []error
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Changed || slices.Contains(oneOff, flag.Name) {
			return
		}
		value, source := os.Getenv(variableOf(flag.Name)), variableOf(flag.Name)
		if node := inFile[flag.Name]; value == "" && node != nil {
			value, source = settingText(node), fmt.Sprintf("%s:%d", settingsPath(home), node.Line)
		}
		if value != "" && flag.Value.Set(value) != nil {
			failures = append(failures, fmt.Errorf("%s: %q is not a %s, which %s takes", source, value, flag.Value.Type(), flag.Name))
		}
	})
	return errors.Join(failures...)
}

func variableOf(flag string) string {
	return "ERRAND_" + strings.ToUpper(strings.ReplaceAll(flag, "-", "_"))
}

// givenValue is a flag's value from the command line or the environment.
func givenValue(cmd *cobra.Command, name string) string {
	if flag := cmd.Flags().Lookup(name); flag != nil && flag.Changed {
		return flag.Value.String()
	}
	return os.Getenv(variableOf(name))
}

func settingText(node *yaml.Node) string {
	if node.Tag == "!!null" {
		return ""
	}
	items := []string{}
	for _, item := range node.Content {
		items = append(items, item.Value)
	}
	return node.Value + strings.Join(items, ",")
}

func isSetting(cmd *cobra.Command, name string) bool {
	return cmd.Flag(name) != nil && !slices.Contains(oneOff, name) ||
		slices.ContainsFunc(cmd.Commands(), func(sub *cobra.Command) bool { return isSetting(sub, name) })
}

// saveSettings changes keys in the file, and keeps the rest with its comments. An empty value removes its key.
func saveSettings(home string, changes ...[2]string) error {
	document, err := readSettings(home)
	if err != nil {
		return err
	}
	mapping := document.Content[0]
	for _, change := range changes {
		at := 0
		for at < len(mapping.Content) && mapping.Content[at].Value != change[0] {
			at += 2
		}
		if at == len(mapping.Content) {
			mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: change[0]}, &yaml.Node{})
		}
		if mapping.Content[at+1].SetString(change[1]); change[1] == "" {
			mapping.Content = slices.Delete(mapping.Content, at, at+2)
		}
	}
	data, err := yaml.Marshal(document)
	if err != nil {
		return err
	}
	path := settingsPath(home)
	if err := errors.Join(os.MkdirAll(home, 0o700), os.WriteFile(path+".new", data, 0o600)); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

func hasSetting(document *yaml.Node, name string) bool {
	var settings map[string]any
	return document != nil && document.Decode(&settings) == nil && settings[name] != nil
}
