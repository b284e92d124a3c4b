package store_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"errand/internal/guard/secret"
	"errand/internal/rig"
	"errand/internal/store"
	"errand/model"
	"errand/tool"
)

const password = "Plover-7-quince"

func must[T any](t *testing.T) func(T, error) T {
	return func(value T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// writeRun fills a run with texts of many sizes, so that pages are split, moved and freed.
func writeRun(t *testing.T, run *store.Run) {
	ctx := t.Context()
	for i := range 150 {
		text := strings.Repeat("a ", i*i%3000) + password
		call := tool.Call{Name: "browser_type", Args: fmt.Appendf(nil, `{"text":%q}`, password)}
		end, err := run.Begin(ctx, call)
		check(t, err)
		check(t, end(tool.Outcome{Result: tool.Result{Text: text[len(text)*(i%4)/4:] + password}}, store.Evidence{}))
		check(t, run.Checkpoint(ctx, fmt.Sprintf(`{"rows":[{"key":%q}],"url":%q}`, password, text), false))
	}
	request := model.Request{Messages: []model.Message{{Role: model.User, Content: "use " + password}}}
	must[model.Reply](t)(run.Chat(ctx, "any", request, func() (model.Reply, error) {
		return model.Reply{Message: model.Message{Content: password}}, nil
	}))
	must[int64](t)(run.Post(ctx, store.Question{Text: "Use " + password + "?", Expires: time.Now().Add(time.Hour)}))
}

func TestAPasswordIsMaskedInWhatWasWrittenBeforeItWasKnown(t *testing.T) {
	rig.EachDatabase(t, func(t *testing.T, address string) {
		ctx, home, task := t.Context(), t.TempDir(), "sign in with "+password
		s := must[*store.Store](t)(store.Connect(ctx, home, address))
		defer s.Close()
		earlier := must[*store.Run](t)(s.StartRun(ctx, "run", task, ""))
		check(t, earlier.Finish(ctx, "failed", "", "no model"))
		job := fmt.Sprintf(`{"task":%q}`, task)
		must[bool](t)(s.AddSchedule(ctx, store.Schedule{Name: "daily", Definition: job}))
		id := must[int64](t)(s.Enqueue(ctx, store.Order{Task: task, Schedule: "daily", Job: job}))
		run := must[*store.Run](t)(s.Claim(ctx, id, 0))
		writeRun(t, run)

		passwords := secret.NewPasswords(nil)
		run.MaskWith(passwords)
		passwords.Learn(secret.Password{Value: password, Address: "https://shop.example"})
		check(t, s.Redact(ctx, store.Redaction{Redactor: passwords, Runs: []int64{id}, Value: password}))

		files, _ := filepath.Glob(filepath.Join(home, "errand.db*"))
		for _, path := range files {
			if bytes.Contains(must[[]byte](t)(os.ReadFile(path)), []byte(password)) {
				t.Errorf("%s has the password", path)
			}
		}
		for _, id := range []int64{earlier.ID, id} {
			summary, entries, err := s.Show(ctx, id)
			check(t, err)
			rig.Contains(t, fmt.Sprint(summary, entries), "sign in with {{secret.PASSWORD_SHOP_EXAMPLE}}", "!"+password)
		}
		running := must[store.Job](t)(s.Job(ctx, id))
		rig.Contains(t, fmt.Sprint(must[[]store.Question](t)(s.Questions(ctx)), running.Checkpoint), "Use {{", "!"+password)

		// What is still to be done keeps the password, and what is done does not.
		rig.Contains(t, running.Job, password)
		rig.Contains(t, must[[]store.Schedule](t)(s.Schedules(ctx))[0].Definition, password)
		check(t, run.Finish(ctx, "done", "", ""))
		rig.Contains(t, must[store.Job](t)(s.Job(ctx, id)).Job, "sign in with", "!"+password)
	})
}
