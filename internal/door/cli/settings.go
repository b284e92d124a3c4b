package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"go.yaml.in/yaml/v3"

	"errand/internal/data/outfile"
	"errand/internal/data/textfile"
	"errand/internal/plan/pilot"
)

// notSettings are the flags that belong to one command line, and are no settings.
var notSettings = []string{
	"help", "version", "no-descriptions", "json", "url", "yes", "no-model", "limit", "full", "ocr",
	"output", "target", "where", "field", "detail", "links", "max-pages", "compare", "screenshots", "key", "sheet",
	"save", "fresh", "set", "set-from", "dry-run", "happened", "did-not-happen", "skip-row", "param", "name", "description", "revoke", "all", "junit",
	"for-each", "list-set", "map", "again", "only-new", "results",
	"site", "for-run", "always", "until-question", "project", "force",
	"detach", "at", "in", "every", "daily", "cron", "missed", "workflow", "first", "table", "screenshot", "when", "ignore", "resume",
}

// settingsFile is the keys and values of config.yaml.
type settingsFile struct {
	path   string
	values map[string]*yaml.Node
}

func settingsInFile(cmd *cobra.Command, home string) (settingsFile, error) {
	file := settingsFile{settingsPath(home), map[string]*yaml.Node{}}
	document, err := readSettings(home)
	if err != nil {
		return file, err
	}
	known := settingsOf(cmd.Root())
	for pair := range slices.Chunk(document.Content[0].Content, 2) {
		key := pair[0]
		if known[key.Value] == nil {
			return file, fmt.Errorf("%s:%d: there is no setting %q in this version: correct its name, or run `errand config unset %[3]s`", file.path, key.Line, key.Value)
		}
		if file.values[key.Value] != nil {
			return file, fmt.Errorf("%s:%d: %s is set twice", file.path, key.Line, key.Value)
		}
		file.values[key.Value] = pair[1]
	}
	return file, nil
}

// lookUp returns a setting's value from ERRAND_NAME or else from the file, and says which. Both are empty if it has none.
func (f settingsFile) lookUp(name string) (value, source string) {
	if value := os.Getenv(variableOf(name)); value != "" {
		return value, variableOf(name)
	}
	if node := f.values[name]; node != nil {
		return settingText(node), fmt.Sprintf("%s:%d", f.path, node.Line)
	}
	return "", ""
}

// applySettings gives each flag that was not used its setting.
func applySettings(cmd *cobra.Command, home string) error {
	file, err := settingsInFile(cmd, home)
	if err != nil {
		return err
	}
	// An address and a key in the file belong to the file's model, and must not go with another.
	if saved, given := file.values["model"], givenValue(cmd, "model"); saved != nil && given != "" {
		savedKind, _ := pilot.SplitModel(saved.Value)
		if givenKind, _ := pilot.SplitModel(given); givenKind != savedKind {
			delete(file.values, "model-url")
			delete(file.values, "model-key")
		}
	}
	var failures []error
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Changed || slices.Contains(notSettings, flag.Name) {
			return
		}
		if value, source := file.lookUp(flag.Name); value != "" {
			if err := setFlag(flag, value); err != nil {
				failures = append(failures, fmt.Errorf("%s: %w", source, err))
			}
		}
	})
	return errors.Join(failures...)
}

func setFlag(flag *pflag.Flag, value string) error {
	if truth := false; flag.Value.Type() == "bool" && yaml.Unmarshal([]byte(value), &truth) == nil { // also yes, no, on and off
		value = strconv.FormatBool(truth)
	}
	if flag.Value.Set(value) != nil {
		return fmt.Errorf("%q is not a %s, which %s takes", value, flag.Value.Type(), flag.Name)
	}
	return nil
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

// settingsOf returns the flags that are settings, each from the command with the longest help for it.
func settingsOf(root *cobra.Command) map[string]*pflag.Flag {
	settings := map[string]*pflag.Flag{}
	for cmd := range allCommands(root) {
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if other := settings[flag.Name]; !slices.Contains(notSettings, flag.Name) && (other == nil || len(flag.Usage) > len(other.Usage)) {
				settings[flag.Name] = flag
			}
		})
	}
	return settings
}

const maxSettings = 1 << 20

func settingsPath(home string) string { return filepath.Join(home, "config.yaml") }

// readSettings returns the file's document, which holds one mapping.
func readSettings(home string) (*yaml.Node, error) {
	path := settingsPath(home)
	data, err := textfile.ReadRaw(path, maxSettings)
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
	return outfile.Write(settingsPath(home), data)
}

func hasSetting(document *yaml.Node, name string) bool {
	var settings map[string]any
	return document != nil && document.Decode(&settings) == nil && settings[name] != nil
}
