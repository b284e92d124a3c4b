package setup

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

const (
	micromambaReleases = "https://github.com/mamba-org/micromamba-releases/releases/latest/download"
	// maxProgram is well above micromamba's size.
	maxProgram = 100 << 20
)

var condaPlatforms = map[string]string{
	"linux/amd64": "linux-64", "linux/arm64": "linux-aarch64", "darwin/amd64": "osx-64", "darwin/arm64": "osx-arm64",
}

// fetchMicromamba saves the program for this machine at path, if it matches its published checksum.
func fetchMicromamba(ctx context.Context, releases, path string) error {
	platform := condaPlatforms[runtime.GOOS+"/"+runtime.GOARCH]
	if platform == "" {
		return errors.New("it has no build for this machine")
	}
	address := releases + "/micromamba-" + platform
	checksum, err := fetch(ctx, address+".sha256")
	if err != nil {
		return err
	}
	program, err := fetch(ctx, address)
	if err != nil {
		return err
	}
	if !strings.HasPrefix(string(checksum), fmt.Sprintf("%x", sha256.Sum256(program))) {
		return errors.New("the download does not match its checksum")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, program, 0o700)
}

func fetch(ctx context.Context, address string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", address, response.Status)
	}
	return io.ReadAll(io.LimitReader(response.Body, maxProgram))
}
