package engine

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"time"

	"errand/internal/setup/demo"
	"errand/tool"
)

// Check is the outcome of trying one part of errand.
type Check struct {
	Name   string
	Detail string
	Err    error
	// Advice names what limits a part that works, with the cure.
	Advice []string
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
		browsing := Check{Name: "browser", Detail: detail, Err: err}
		if e.browser != nil {
			browsing.Advice = e.browser.Advice()
		}
		if yield(browsing) {
			detail, err = e.examineModel(ctx)
			yield(Check{Name: "model", Detail: detail, Err: err})
		}
	}
}

func (e *Engine) examineModel(ctx context.Context) (string, error) {
	trial, err := TryModel(ctx, e.options.Home, e.options.Model)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s answered in %.1f s, with a context of %d tokens", trial.Model, trial.Seconds, trial.Context), nil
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
