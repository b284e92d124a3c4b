// Package hub downloads a model's files from Hugging Face, or from a mirror of it.
package hub

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// listTimeout bounds the listing of a repository.
const listTimeout = time.Minute

// ErrRefused means that the hub does not have the model, or will not give it out.
var ErrRefused = errors.New("the hub refused")

// Client talks to one hub.
type Client struct {
	Endpoint string
	// Token may be empty for public models.
	Token string
}

// FromEnvironment returns the client that HF_ENDPOINT and HF_TOKEN describe.
func FromEnvironment() Client {
	return Client{Endpoint: strings.TrimSuffix(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/"), Token: os.Getenv("HF_TOKEN")}
}

// File is a file of a repository.
type File struct {
	Type string `json:"type"`
	Path string `json:"path"`
	Size int64  `json:"size"`
	// Object is the id of a small file in git. A large one has its SHA-256 in LFS instead.
	Object string `json:"oid"`
	LFS    *struct {
		SHA256 string `json:"oid"`
	} `json:"lfs"`
}

var (
	repoName = regexp.MustCompile(`^\w[\w.-]*/\w[\w.-]*$`)
	nextPage = regexp.MustCompile(`<([^>]+)>;\s*rel="next"`)
)

// List returns the files at the top of a repository's main branch.
func (c Client) List(ctx context.Context, repo string) ([]File, error) {
	if !repoName.MatchString(repo) {
		return nil, fmt.Errorf("%q is not a repository's name: write hf:OWNER/REPO", repo)
	}
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	var files []File
	first := c.Endpoint + "/api/models/" + repo + "/tree/main"
	for address, seen := first, map[string]bool{}; address != ""; {
		if seen[address] {
			return nil, fmt.Errorf("%s gives the same page of files again and again: check HF_ENDPOINT", c.Endpoint)
		}
		seen[address] = true
		response, err := c.get(ctx, repo, address, 0)
		if err != nil {
			return nil, err
		}
		var page []File
		err = json.NewDecoder(response.Body).Decode(&page)
		_ = response.Body.Close()
		if err != nil {
			return nil, fmt.Errorf("%s did not answer with a list of files: check HF_ENDPOINT", c.Endpoint)
		}
		for _, file := range page {
			if file.Type == "file" && filepath.IsLocal(file.Path) && filepath.Base(file.Path) == file.Path {
				files = append(files, file)
			}
		}
		// A mirror passes on the hub's own link, of which only the cursor is of use.
		address = ""
		if link := nextPage.FindStringSubmatch(response.Header.Get("Link")); link != nil {
			_, cursor, _ := strings.Cut(link[1], "?")
			address = first + "?" + cursor
		}
	}
	return files, nil
}

func (c Client) get(ctx context.Context, repo, address string, from int64) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}
	if from > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, fmt.Errorf("cannot reach the hub (HF_ENDPOINT names a mirror): %w", err)
	}
	switch response.StatusCode {
	case http.StatusOK, http.StatusPartialContent:
		return response, nil
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound:
		err = fmt.Errorf("%w %s (%s): check the name; a gated model needs HF_TOKEN", ErrRefused, repo, response.Status)
	case http.StatusTooManyRequests:
		err = fmt.Errorf("%w %s for now (%s): wait a few minutes; HF_TOKEN raises its limit", ErrRefused, repo, response.Status)
	default:
		err = fmt.Errorf("the hub answered %s for %s", response.Status, repo)
	}
	_ = response.Body.Close()
	return nil, err
}
