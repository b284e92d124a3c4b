package browser

import (
	"context"
	"errors"
	"os/exec"
	"time"
)

const (
	// keyringTag starts every encrypted value, whether the key is the keychain's or the one that everybody knows.
	keyringTag = "v10"
	// keyringReadsAll is false, so a profile that has cookies from before the keychain goes on without it.
	keyringReadsAll = false
	keyringTimeout  = 3 * time.Second
)

func keyringFlags(bool) []string { return nil }

// reachKeyring says why the browser would not get its key at once, or is nil.
func reachKeyring(ctx context.Context, _ bool) error {
	ctx, cancel := context.WithTimeout(ctx, keyringTimeout)
	defer cancel()
	if exec.CommandContext(ctx, "/usr/bin/security", "show-keychain-info").Run() != nil {
		return errors.New("the keychain is locked or missing")
	}
	return nil
}
