package hub

import (
	"context"
	"crypto/sha1" //nolint:gosec // git names its objects with it
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"time"
)

const (
	// stallTimeout ends a try that has received nothing for this long.
	stallTimeout = 5 * time.Minute
	// maxBarrenTries is how many tries in a row may add nothing to a file.
	maxBarrenTries = 3
	// barrenPause is the wait after the first of those; it then grows.
	barrenPause = 2 * time.Second
)

// Download fetches a file into dir and checks it against the hub's hash. It goes on from
// whatever an earlier call left there. progress hears how many bytes are in.
func (c Client) Download(ctx context.Context, repo string, file File, dir string, progress func(done int64)) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	path := filepath.Join(dir, file.Path)
	out, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer out.Close()
	var failure error
	for best, barren := int64(-1), 0; ; barren++ {
		have, err := out.Seek(0, io.SeekEnd)
		if err != nil {
			return err
		}
		if progress(have); have >= file.Size {
			break
		}
		if have > best {
			best, barren = have, 0
		}
		if barren == maxBarrenTries || ctx.Err() != nil || errors.Is(failure, ErrRefused) {
			return fmt.Errorf("the download of %s stopped, and goes on from there next time: %w", file.Path, errors.Join(failure, ctx.Err()))
		}
		select {
		case <-ctx.Done():
		case <-time.After(time.Duration(barren) * barrenPause):
		}
		failure = c.fetch(ctx, repo, file, out, have, progress)
	}
	if err := verify(out, file); err != nil {
		return errors.Join(err, out.Close(), os.Remove(path))
	}
	return nil
}

func (c Client) fetch(ctx context.Context, repo string, file File, out *os.File, have int64, progress func(int64)) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stall := time.AfterFunc(stallTimeout, cancel)
	defer stall.Stop()
	response, err := c.get(ctx, repo, c.Endpoint+"/"+repo+"/resolve/main/"+url.PathEscape(file.Path), have)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK { // the whole file, whatever was asked for
		if have, err = out.Seek(0, io.SeekStart); err != nil {
			return err
		}
	}
	for have < file.Size {
		copied, err := io.CopyN(out, response.Body, min(1<<20, file.Size-have))
		if err != nil {
			return err
		}
		have += copied
		stall.Reset(stallTimeout)
		progress(have)
	}
	return nil
}

func verify(content *os.File, file File) error {
	sum, want := sha1.New(), file.Object //nolint:gosec // see the import
	if file.LFS != nil {
		sum, want = sha256.New(), file.LFS.SHA256
	} else {
		fmt.Fprintf(sum, "blob %d\x00", file.Size)
	}
	if _, err := content.Seek(0, io.SeekStart); err != nil {
		return err
	}
	if _, err := io.Copy(sum, content); err != nil {
		return err
	}
	if hex.EncodeToString(sum.Sum(nil)) != want {
		return fmt.Errorf("%s does not match the hub's checksum and has been removed: pull it again", file.Path)
	}
	return nil
}
