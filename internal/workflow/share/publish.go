package share

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"aead.dev/minisign"

	"errand/internal/data/outfile"
	"errand/internal/workflow"
)

// SigningKey reads a minisign secret key. With create, it makes one if there is no such file.
func SigningKey(path, password string, create bool) (key minisign.PrivateKey, err error) {
	text, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && create:
		if _, key, err = minisign.GenerateKey(rand.Reader); err == nil {
			text, err = key.MarshalText()
		}
		if err == nil {
			err = outfile.Write(path, text)
		}
	case err != nil:
	case minisign.IsEncrypted(text):
		if key, err = minisign.DecryptKey(password, text); err != nil {
			err = fmt.Errorf("%s is locked: put its password in ERRAND_SIGNING_PASSWORD", path)
		}
	case key.UnmarshalText(text) != nil:
		err = fmt.Errorf("%s is not a minisign secret key", path)
	}
	return key, err
}

// Publish copies workflows into a folder, and signs a manifest of all that are then in it.
func Publish(ctx context.Context, folder string, added []*workflow.Workflow, key minisign.PrivateKey) (m Manifest, err error) {
	contents, err := gather(folder, added)
	if err != nil {
		return m, err
	}
	var last Manifest
	if content, err := read(ctx, folder, manifestFile); !errors.Is(err, fs.ErrNotExist) {
		if last, err = parseManifest(content); err != nil {
			return m, err
		}
	}
	public := key.Public().(minisign.PublicKey)
	if known, err := minisign.PublicKeyFromFile(filepath.Join(folder, publicKeyFile)); err == nil && !known.Equal(public) {
		return m, fmt.Errorf("%s was published with another key, which its users trust: give that with --signing-key, or remove %s", folder, publicKeyFile)
	}
	m = Manifest{Format: format, Serial: last.Serial + 1}
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		item := Item{Name: name, Version: 1, SHA256: hashOf(contents[name])}
		if i := slices.IndexFunc(last.Workflows, func(old Item) bool { return old.Name == name }); i >= 0 {
			if item.Version = last.Workflows[i].Version; item.SHA256 != last.Workflows[i].SHA256 {
				item.Version++
			}
		}
		m.Workflows = append(m.Workflows, item)
	}
	manifest, err := json.MarshalIndent(m, "", "  ")
	hashed := minisign.NewReader(bytes.NewReader(manifest))
	_, unread := io.Copy(io.Discard, hashed)
	publicText, unwritten := public.MarshalText()
	files := map[string][]byte{manifestFile: manifest, signatureFile: hashed.Sign(key), publicKeyFile: append(publicText, '\n')}
	for _, w := range added {
		files[w.Name+".yaml"] = w.Source
	}
	err = cmp.Or(err, unread, unwritten, os.MkdirAll(folder, 0o755))
	for name, content := range files {
		if path := filepath.Join(folder, name); err == nil {
			err = cmp.Or(outfile.Write(path, content), os.Chmod(path, 0o644)) // a web server must read it
		}
	}
	return m, err
}

// gather checks the folder as it will be, and returns the text of each workflow by its name.
func gather(folder string, added []*workflow.Workflow) (map[string][]byte, error) {
	contents := map[string][]byte{}
	files, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, file := range files {
		if name, ok := strings.CutSuffix(file.Name(), ".yaml"); ok && !strings.HasPrefix(name, ".") {
			if contents[name], err = os.ReadFile(filepath.Join(folder, file.Name())); err != nil {
				return nil, err
			}
		}
	}
	for _, w := range added {
		contents[w.Name] = w.Source
	}
	if len(contents) == 0 || len(contents) > maxWorkflows {
		return nil, fmt.Errorf("a source has from 1 to %d workflows: name those to publish, or put their files in %s", maxWorkflows, folder)
	}
	for name, content := range contents {
		w, err := parseNamed(filepath.Join(folder, name+".yaml"), content)
		if err != nil {
			return nil, err
		}
		for step := range w.Steps.All() {
			if step.Workflow != "" && contents[step.Workflow] == nil {
				return nil, &workflow.Error{File: w.File, Line: step.Line, Err: fmt.Errorf("it calls %s: publish that too", step.Workflow)}
			}
		}
	}
	return contents, nil
}
