package engine

import (
	"context"
	"testing"

	"errand/internal/guard/secret"
)

func TestSecretsStayWhenTheirListCannotBeRead(t *testing.T) {
	e, err := Open(t.Context(), Options{Home: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()
	e.secrets.Store(secret.NewVault(secret.Secret{Name: "PIN", Value: "90417263", Source: secret.InKeyring}))
	over, cancel := context.WithCancel(t.Context())
	cancel()
	if err := e.ReadSecrets(over); err == nil || len(e.Secrets()) != 1 {
		t.Errorf("got %v, and the secrets %v", err, e.Secrets())
	}
}
