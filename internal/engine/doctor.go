package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"errand/internal/setup/demo"
	"errand/model"
	"errand/tool"
)

// Check is the outcome of trying one part of errand.
type Check struct {
	Name   string
	Detail string
	Err    error
}

// Examine tries the journal, the browser on a real page, and the model on a real request.
func Examine(ctx context.Context, options Options) iter.Seq[Check] {
	return func(yield func(Check) bool) {
		options.Allow, options.ReadOnly = []tool.Effect{tool.Send}, false // on errand's own page
		e, err := Open(ctx, options)
		if err != nil {
			yield(Check{Name: "journal", Err: fmt.Errorf("%w: set ERRAND_HOME to a folder that you can write", err)})
			return
		}
		defer e.Close()
		if !yield(Check{Name: "journal", Detail: e.options.Home}) {
			return
		}
		detail, err := e.examineBrowser(ctx)
		if yield(Check{"browser", detail, err}) {
			detail, err = e.examineModel(ctx)
			yield(Check{"model", detail, err})
		}
	}
}

func (e *Engine) examineBrowser(ctx context.Context) (string, error) {
	site, err := demo.Serve()
	if err != nil {
		return "", err
	}
	defer site.Close()
	session := e.NewSession(SessionOptions{})
	defer session.Close(ctx)
	session.Registry.Journal = nil
	started := time.Now()
	for _, call := range []tool.Call{
		{Name: "browser_navigate", Args: fmt.Appendf(nil, `{"url": %q}`, site.URL)},
		{Name: "browser_type", Args: []byte(`{"target": "input[required]", "text": "test", "submit": true}`)},
	} {
		if _, err := session.Registry.Run(ctx, call); err != nil {
			return "", err
		}
	}
	if !slices.Contains(site.Items(), "test") {
		return "", errors.New("the browser opened a page, but its form did not arrive: try another browser with --executable-path")
	}
	detail := fmt.Sprintf("%s opened a page and sent its form in %.1f s", e.browser.Version, time.Since(started).Seconds())
	if e.browser.KeyringProtectsCookies() {
		detail += "; the keyring protects its cookies"
	}
	return detail, nil
}

func (e *Engine) examineModel(ctx context.Context) (string, error) {
	name, backend, err := e.model.get(ctx)
	if err != nil {
		return "", err
	}
	started := time.Now()
	backend = model.Patient{Backend: backend, Silence: e.options.Model.Silence, Attempts: 1}
	info, err := backend.Load(ctx)
	if err != nil {
		return "", err
	}
	request := model.Request{Messages: []model.Message{{Role: model.User, Content: `Reply with {"ready": true}.`}}, MaxTokens: 200}
	if !info.NativeCalls {
		request.Schema = json.RawMessage(`{"type":"object","properties":{"ready":{"type":"boolean"}},"required":["ready"],"additionalProperties":false}`)
	}
	reply, err := backend.Chat(ctx, request, nil)
	if err != nil {
		return "", err
	}
	if request.Schema != nil && !json.Valid([]byte(reply.Content)) {
		return "", fmt.Errorf("%s answered, but its server did not hold it to a schema: update the server, or use --calls native", name)
	}
	return fmt.Sprintf("%s answered in %.1f s, with a context of %d tokens", name, time.Since(started).Seconds(), info.Context), nil
}
