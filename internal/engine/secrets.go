package engine

import (
	"context"
	"slices"

	"errand/internal/guard/secret"
	"errand/internal/store"
)

// vault is nil as long as the engine has had no secret.
func (e *Engine) vault() *secret.Vault { return e.secrets.Load() }

// WithKeyring gives use this machine's keyring, whose names are kept in its own database even if the journal is shared.
func (e *Engine) WithKeyring(ctx context.Context, use func(secret.Keyring) error) error {
	if !e.store.Shared() {
		return use(secret.Keyring{Store: e.store})
	}
	own, err := store.Open(ctx, e.options.Home)
	if err != nil {
		return err
	}
	defer own.Close()
	return use(secret.Keyring{Store: own})
}

// ReadSecrets gathers the keyring's, the environment's and the file's. Of one name, the later counts.
// A run that is at work can no longer type one that has been removed.
func (e *Engine) ReadSecrets(ctx context.Context) error {
	return e.WithKeyring(ctx, func(keyring secret.Keyring) error {
		kept, err := keyring.List(ctx, true)
		if err != nil {
			return err
		}
		given, unread := secret.FromEnvironment()
		all := slices.Concat(kept, given, e.options.Secrets)
		if !e.secrets.CompareAndSwap(nil, secret.NewVault(all...)) {
			e.vault().Replace(all...)
		}
		return unread
	})
}

// Secrets lists them by name, without their values.
func (e *Engine) Secrets() []secret.Secret {
	all := e.vault().All()
	for i := range all {
		all[i].Value = ""
	}
	return all
}
