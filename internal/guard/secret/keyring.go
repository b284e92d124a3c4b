//go:build !js

package secret

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/zalando/go-keyring"

	"errand/internal/store"
)

const (
	service = "errand"
	// shelf holds an entry for each secret, since a keyring cannot be listed.
	shelf = "secrets"
	// MaxValue is in bytes: the most that every system's keyring takes.
	MaxValue = 2500
	// InKeyring is the Source of its secrets.
	InKeyring = "the keyring"
)

// Keyring keeps values in the system's keyring, and their names and sites in the store.
type Keyring struct{ Store *store.Store }

// entry is a stored format. Its account differs from that of another home's secret of the same name.
type entry struct {
	Account string `json:"account"`
	Sites   string `json:"sites"`
}

func unreachable(err error) error {
	return fmt.Errorf("the system's keyring cannot be used (%w): unlock or install one, or give the secret as %sNAME or in a file with --secrets", err, variablePrefix)
}

func (k Keyring) entry(ctx context.Context, name string) (e entry, err error) {
	content, err := k.Store.Document(ctx, shelf, name)
	if content != "" {
		err = json.Unmarshal([]byte(content), &e)
	}
	return e, err
}

// Set adds a secret or replaces it. Without sites it keeps those that it had.
func (k Keyring) Set(ctx context.Context, s Secret) error {
	e, err := k.entry(ctx, s.Name)
	switch err = errors.Join(err, s.Check()); {
	case err != nil:
		return err
	case s.Value == "" || len(s.Value) > MaxValue:
		return fmt.Errorf("a secret has from 1 to %d bytes", MaxValue)
	case e.Account == "":
		e.Account = s.Name + "-" + rand.Text()[:8]
	}
	if s.Sites != "" {
		e.Sites = s.Sites
	}
	if err := keyring.Set(service, e.Account, s.Value); err != nil {
		return unreachable(err)
	}
	content, _ := json.Marshal(e)
	return k.Store.Put(ctx, store.Document{Shelf: shelf, Name: s.Name, Content: string(content)})
}

// Remove forgets a secret.
func (k Keyring) Remove(ctx context.Context, name string) error {
	e, err := k.entry(ctx, name)
	if err != nil {
		return err
	}
	if e.Account == "" {
		return fmt.Errorf("the keyring has no secret %q: see `errand secret list`", name)
	}
	if err := keyring.Delete(service, e.Account); err != nil && !errors.Is(err, keyring.ErrNotFound) {
		return unreachable(err)
	}
	return k.Store.Put(ctx, store.Document{Shelf: shelf, Name: name})
}

// List returns the secrets. Without values it does not touch the keyring.
func (k Keyring) List(ctx context.Context, values bool) (secrets []Secret, err error) {
	documents, err := k.Store.Documents(ctx, shelf)
	for _, d := range documents {
		var e entry
		s := Secret{Name: d.Name, Source: InKeyring, Err: json.Unmarshal([]byte(d.Content), &e)}
		if s.Sites = e.Sites; values && s.Err == nil {
			if s.Value, s.Err = keyring.Get(service, e.Account); s.Err != nil {
				s.Err = unreachable(s.Err)
			}
		}
		secrets = append(secrets, s)
	}
	return secrets, err
}
