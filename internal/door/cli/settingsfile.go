package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"go.yaml.in/yaml/v3"

	"errand/internal/data/outfile"
	"errand/internal/data/textfile"
)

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
