package server

import (
	"context"
	"net/http"
	"strings"

	"errand/internal/engine"
	"errand/internal/guard"
	"errand/internal/guard/secret"
	"errand/internal/service/jobs"
	"errand/tool"
)

// permissions are what goes ahead with no question, apart from what single workflows and schedules have been allowed.
type permissions struct {
	Grants     []guard.Grant `json:"grants" jsonschema:"What was answered with always, or with this only reads"`
	Everywhere []tool.Effect `json:"everywhere" jsonschema:"What the service's own settings allow"`
	Rules      []string      `json:"rules" jsonschema:"The rules of the policy file that allow something"`
}

// secretListing never has the value.
type secretListing struct {
	Name      string `json:"name"`
	Sites     string `json:"sites,omitempty"`
	Source    string `json:"source"`
	InKeyring bool   `json:"in_keyring" jsonschema:"Only those can be removed here"`
	Error     string `json:"error,omitempty"`
}

type secretList struct {
	Secrets []secretListing `json:"secrets"`
}

type newSecret struct {
	Value string   `json:"value"`
	Sites []string `json:"sites,omitempty" jsonschema:"Where it may be typed; by default as before, or else on the first site of each run"`
}

func (s *Server) permissionRoutes() []route {
	return []route{
		get("GET /api/permissions", "List what is always allowed", s.listPermissions),
		act("POST /api/permissions/revoke", "Take a grant back", func(r *http.Request, _ int64, grant guard.Grant) error {
			return engine.Grants{Store: s.Store}.Revoke(r.Context(), grant)
		}),
		get("GET /api/secrets", "List the secrets, without their values", s.listSecrets),
		act("PUT /api/secrets/{name}", "Add a secret to the system's keyring, or replace it", func(r *http.Request, _ int64, given newSecret) error {
			return s.changeSecrets(r.Context(), func(keyring secret.Keyring) error {
				return keyring.Set(r.Context(), secret.Secret{Name: r.PathValue("name"), Value: given.Value, Sites: strings.Join(given.Sites, ",")})
			})
		}),
		act("DELETE /api/secrets/{name}", "Remove a secret from the keyring", func(r *http.Request, _ int64, _ nothing) error {
			return s.changeSecrets(r.Context(), func(keyring secret.Keyring) error { return keyring.Remove(r.Context(), r.PathValue("name")) })
		}),
	}
}

func (s *Server) listPermissions(r *http.Request) (permissions, error) {
	options := s.Engines.Options()
	asking, err := engine.NewAsking(s.Store, options)
	if err != nil {
		return permissions{}, err
	}
	grants, err := engine.Grants{Store: s.Store}.List(r.Context())
	return permissions{grants, options.Allow, asking.AllowingRules()}, err
}

func (s *Server) listSecrets(r *http.Request) (secretList, error) {
	return jobs.WithEngine(r.Context(), s.Engines, func(e *engine.Engine) (secretList, error) {
		err := e.ReadSecrets(r.Context()) // the command line may have changed them
		list := secretList{[]secretListing{}}
		for _, one := range e.Secrets() {
			list.Secrets = append(list.Secrets, secretListing{one.Name, one.Sites, one.Source, one.Source == secret.InKeyring, engine.Explain(one.Err)})
		}
		return list, err
	})
}

func (s *Server) changeSecrets(ctx context.Context, change func(secret.Keyring) error) error {
	return s.Engines.Use(ctx, func(e *engine.Engine) error {
		if err := e.WithKeyring(ctx, change); err != nil {
			return badRequest(err)
		}
		return e.ReadSecrets(ctx)
	})
}
