//go:build !unix

package browser

import (
	"context"
	"errors"
)

// Windows encrypts every profile's cookies for the user's account, whatever the flags say, and needs no unlocking.
const (
	// keyringTag starts the values that only the browser's own data folder can decrypt, so not a copy of it.
	keyringTag      = "v20"
	keyringReadsAll = true
)

func keyringFlags(bool) []string { return nil }

func reachKeyring(_ context.Context, forCopy bool) error {
	if forCopy {
		return nil
	}
	return errors.ErrUnsupported
}
