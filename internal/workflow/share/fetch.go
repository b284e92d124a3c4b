// Package share publishes workflows and fetches them: a folder, on disk or on the web, with a
// manifest of their hashes that is signed with minisign.
package share

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"aead.dev/minisign"

	"errand/internal/workflow"
)

const (
	manifestFile  = "manifest.json"
	signatureFile = manifestFile + ".minisig"
	publicKeyFile = "minisign.pub"
	// format is the version of the manifest.
	format = 1
	// maxWorkflows bounds a source.
	maxWorkflows = 500
	// fileTimeout bounds the download of one file.
	fileTimeout = 30 * time.Second
)

// Manifest lists the workflows of a source.
type Manifest struct {
	Format int `json:"format"`
	// Serial grows with each publication, so that an old one cannot be passed off as new.
	Serial    int    `json:"serial"`
	Workflows []Item `json:"workflows"`
}

// Item is the file NAME.yaml beside the manifest.
type Item struct {
	Name    string `json:"name"`
	Version int    `json:"version"`
	SHA256  string `json:"sha256"`
}

func hashOf(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

func checkAddress(address *url.URL) error {
	if host := address.Hostname(); address.Scheme == "https" || address.Scheme == "http" && (host == "localhost" || net.ParseIP(host).IsLoopback()) {
		return nil
	}
	return fmt.Errorf("%s is neither an https address nor a folder", address.Redacted())
}

// Locate returns the lasting address of a source's folder, given that or its manifest's.
func Locate(address string) (string, error) {
	if address = strings.TrimSuffix(address, manifestFile); !strings.Contains(address, "://") {
		return filepath.Abs(address)
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return "", err
	}
	return strings.TrimSuffix(address, "/"), checkAddress(parsed)
}

// PublicKey reads a key as minisign prints it, or its file.
func PublicKey(text string) (string, error) {
	var key minisign.PublicKey
	if key.UnmarshalText([]byte(text)) == nil {
		return key.String(), nil
	}
	key, err := minisign.PublicKeyFromFile(text)
	if err != nil {
		return "", fmt.Errorf("%q is neither a minisign public key, which begins with RW, nor the file of one: ask the publisher for it", text)
	}
	return key.String(), nil
}

var client = &http.Client{Timeout: fileTimeout, CheckRedirect: func(request *http.Request, via []*http.Request) error {
	if len(via) > 5 || request.URL.Scheme != "https" && request.URL.Host != via[0].URL.Host {
		return errors.New("it redirects too often, or away from https")
	}
	return nil
}}

func open(ctx context.Context, folder, name string) (io.ReadCloser, error) {
	if !strings.Contains(folder, "://") {
		return os.Open(filepath.Join(folder, name))
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, folder+"/"+url.PathEscape(name), nil)
	if err != nil {
		return nil, err
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		return nil, errors.Join(fmt.Errorf("%s: %s", request.URL.Redacted(), response.Status), response.Body.Close())
	}
	return response.Body, nil
}

func read(ctx context.Context, folder, name string) ([]byte, error) {
	file, err := open(ctx, folder, name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, workflow.MaxSize+1))
	if len(content) > workflow.MaxSize {
		return nil, fmt.Errorf("%s has more than %d kB", name, workflow.MaxSize>>10)
	}
	return content, err
}

func parseManifest(content []byte) (m Manifest, err error) {
	switch err = json.Unmarshal(content, &m); {
	case m.Format > format:
		return m, fmt.Errorf("%s has format %d, and this errand reads format %d: upgrade errand", manifestFile, m.Format, format)
	case err != nil || m.Format < 1:
		return m, errors.Join(fmt.Errorf("%s is not a manifest of workflows", manifestFile), err)
	case len(m.Workflows) > maxWorkflows:
		return m, fmt.Errorf("a source has at most %d workflows", maxWorkflows)
	}
	return m, nil
}

// Fetch returns a source's manifest with the workflow of each item, if all are as the key's owner
// signed them and the publication is not from before the serial.
func Fetch(ctx context.Context, folder, key string, serial int) (m Manifest, workflows []*workflow.Workflow, err error) {
	var public minisign.PublicKey
	content, err := read(ctx, folder, manifestFile)
	var signature []byte
	if err == nil {
		signature, err = read(ctx, folder, signatureFile)
	}
	err = errors.Join(err, public.UnmarshalText([]byte(key)))
	if err != nil {
		return m, nil, err
	}
	if !minisign.Verify(public, content, signature) {
		return m, nil, fmt.Errorf("the signature of %s is bad: it was changed, or signed with another key than %s", manifestFile, key)
	}
	m, err = parseManifest(content)
	if err != nil {
		return m, nil, err
	}
	if m.Serial < serial {
		return m, nil, fmt.Errorf("it offers publication %d, which is older than %d", m.Serial, serial)
	}
	for i, item := range m.Workflows {
		if slices.ContainsFunc(m.Workflows[:i], func(other Item) bool { return other.Name == item.Name }) {
			return m, nil, fmt.Errorf("it lists %q twice", item.Name)
		}
		w, err := fetchItem(ctx, folder, item)
		if err != nil {
			return m, nil, err
		}
		workflows = append(workflows, w)
	}
	return m, workflows, nil
}

func fetchItem(ctx context.Context, folder string, item Item) (*workflow.Workflow, error) {
	if err := workflow.CheckName(item.Name); err != nil {
		return nil, err
	}
	content, err := read(ctx, folder, item.Name+".yaml")
	if err != nil {
		return nil, err
	}
	if hashOf(content) != item.SHA256 {
		return nil, fmt.Errorf("%s.yaml does not have the hash that was signed", item.Name)
	}
	return parseNamed(item.Name+".yaml", content)
}

func parseNamed(file string, content []byte) (*workflow.Workflow, error) {
	w, err := workflow.Parse(file, content)
	if err == nil && w.Name+".yaml" != filepath.Base(file) {
		return nil, fmt.Errorf("%s holds a workflow named %s: make the two names the same", file, w.Name)
	}
	return w, err
}
