package errand_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"errand"
	"errand/agent"
	"errand/internal/rig"
	"errand/model"
	"errand/tool"
)

func TestAnAddedToolIsOfferedAndGated(t *testing.T) {
	site := rig.NewSite(t, map[string]string{"/": "The gate code is 4711."})
	script := &rig.Script{Turns: []rig.Turn{rig.Act("notify", `"text": "no"`), rig.Act("notify", `"text": 4711`), rig.Act("done", `"answer": "told"`)}}
	questions := 0
	client, err := errand.Open(t.Context(), errand.Options{
		Home: t.TempDir(), Headless: true, ExecutablePath: rig.BrowserOptions(t).ExecutablePath, Backend: script,
		Ask: func(context.Context, tool.Intent) (bool, error) { questions++; return questions > 1, nil },
	})
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	var told string
	client.AddTool(tool.New(tool.Spec{Name: "notify", Effect: tool.Send}, func(_ context.Context, args struct{ Text string }) (tool.Result, error) {
		told += args.Text
		return tool.Result{Text: "sent"}, nil
	}))
	if report, err := client.Run(t.Context(), "Tell me the code", site.URL); err != nil || report.Answer != "told" || told != "4711" {
		t.Errorf("got %+v, %v; told %q", report, err, told)
	}
	rig.Contains(t, fmt.Sprint(script.Requests()[0].Messages), "notify(Text)", "The gate code is 4711.")
}

const password = "plum-7731-harbour"

// openClient has a secret, and the tools count, which is harmless, and buy, which always needs consent.
func openClient(t *testing.T, options errand.Options, turns ...rig.Turn) (client *errand.Client, url string) {
	url = rig.NewSite(t, map[string]string{"/": "A shop."}).URL
	options.Home, options.Headless, options.ExecutablePath = t.TempDir(), true, rig.BrowserOptions(t).ExecutablePath
	options.Secrets = map[string]string{"PASSWORD": password}
	if options.ModelURL == "" {
		options.Backend = &rig.Script{Turns: turns}
	}
	client, err := errand.Open(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close() })
	count := func(_ context.Context, args struct{ N int }) (tool.Result, error) {
		return tool.Result{Text: fmt.Sprint("counted ", args.N)}, nil
	}
	buy := func(context.Context, struct{}) (tool.Result, error) { return tool.Result{}, nil }
	client.AddTool(tool.New(tool.Spec{Name: "count", Effect: tool.Read}, count), tool.New(tool.Spec{Name: "buy", Effect: tool.Pay}, buy))
	return client, url
}

func failWith(err error) rig.Turn {
	return func(context.Context, model.Request) (model.Reply, error) { return model.Reply{}, err }
}

func wantCause(t *testing.T, report errand.Report, err, cause error) {
	t.Helper()
	if !errors.Is(err, cause) || err.Error() != report.Error {
		t.Fatalf("got %v with the report's %q, want the cause %q", err, report.Error, cause)
	}
}

type quotaError struct{ account string }

func (q *quotaError) Error() string { return "no quota is left for " + q.account }

func TestRunKeepsTheCauseOfAFailure(t *testing.T) {
	var counting []rig.Turn
	for n := range 200 {
		counting = append(counting, rig.Act("count", fmt.Sprint(`"N": `, n)))
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	interrupt := func(context.Context, model.Request) (model.Reply, error) {
		cancel()
		return model.Reply{}, ctx.Err()
	}
	for _, c := range []struct {
		cause error
		turns []rig.Turn
		says  string
	}{
		{tool.ErrNeedsHuman, []rig.Turn{rig.Act("buy", "")}, "consent"},
		{agent.ErrBudget, counting, "raise --max-steps"},
		{context.Canceled, []rig.Turn{interrupt}, "interrupted"}, // last, since it ends the context
	} {
		t.Run(c.cause.Error(), func(t *testing.T) {
			client, url := openClient(t, errand.Options{}, c.turns...)
			report, err := client.Run(ctx, "Do the chore", url)
			wantCause(t, report, err, c.cause)
			rig.Contains(t, err.Error(), c.says)
		})
	}
}

func TestRunSaysThatTheModelIsUnavailable(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	server.Close()
	client, url := openClient(t, errand.Options{ModelURL: server.URL})
	report, err := client.Run(t.Context(), "Do the chore", url)
	wantCause(t, report, err, model.ErrUnavailable)
}

func TestRunWorkflowKeepsTheCauseOfAFailure(t *testing.T) {
	refuse := func(context.Context, tool.Intent) (bool, error) { return false, nil }
	client, url := openClient(t, errand.Options{Ask: refuse})
	file := filepath.Join(t.TempDir(), "shop.yaml")
	source := fmt.Sprintf("format: 1\nname: shop\nsites: [%q]\neffects: [pay]\nsteps:\n  - tool: buy\n", url)
	if err := os.WriteFile(file, []byte(source), 0o600); err != nil {
		t.Fatal(err)
	}
	report, err := client.RunWorkflow(t.Context(), file, nil)
	wantCause(t, report, err, tool.ErrDeclined)
}

// messages has the message of each error that unwrapping reaches.
func messages(err error) string {
	if err == nil {
		return ""
	}
	text := err.Error() + "\n" + messages(errors.Unwrap(err))
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, inner := range joined.Unwrap() {
			text += messages(inner)
		}
	}
	return text
}

func TestABackendsErrorIsFoundButNoSecretIs(t *testing.T) {
	plain, revealing := &quotaError{"Ann"}, &quotaError{password}
	for _, c := range []struct {
		name          string
		returned      error
		cause, byType *quotaError
	}{
		{"no secret", plain, plain, plain},
		{"a secret around it", fmt.Errorf("with the key %s: %w", password, plain), plain, plain},
		{"a secret in it", revealing, revealing, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			client, url := openClient(t, errand.Options{}, failWith(c.returned))
			report, err := client.Run(t.Context(), "Do the chore", url)
			wantCause(t, report, err, c.cause)
			if found, _ := errors.AsType[*quotaError](err); found != c.byType {
				t.Errorf("errors.As found %v, want %v", found, c.byType)
			}
			if shown := messages(err) + fmt.Sprintf("%+v %#v", report, err); strings.Contains(shown, password) {
				t.Errorf("the secret is shown: %s", shown)
			}
		})
	}
}
