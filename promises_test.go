package errand_test

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"
	"testing"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"errand"
	"errand/agent"
	"errand/model"
	"errand/model/ollama"
	"errand/model/openai"
	"errand/tool"
)

// This file uses every exported name of release 0.1.0 with the type that it had there. If it no longer
// compiles, neither does a program written for that release: change the API back, and not this file.
//
// New names, fields and methods break nothing. A new method of an interface would break the types that
// implement it, so each interface is assigned in both directions.

// hasType compiles only if the variable or field is exactly a T.
func hasType[T any](*T) {}

// isFunc compiles only if the function has the signature F.
func isFunc[F any](F) {}

// Package errand.
func _() {
	isFunc[func(context.Context, errand.Options) (*errand.Client, error)](errand.Open)
}

func _(_ *errand.Client) {
	isFunc[func(*errand.Client, ...*tool.Tool)]((*errand.Client).AddTool)
	isFunc[func(*errand.Client) error]((*errand.Client).Close)
	isFunc[func(*errand.Client, string)]((*errand.Client).Correct)
	isFunc[func(*errand.Client, context.Context, string, string) (errand.Report, error)]((*errand.Client).Run)
	isFunc[func(*errand.Client, context.Context, string, map[string]any) (errand.Report, error)]((*errand.Client).RunWorkflow)
}

func _(v *errand.Options) {
	hasType[string](&v.Home)
	hasType[string](&v.Profile)
	hasType[bool](&v.Headless)
	hasType[string](&v.ExecutablePath)
	hasType[string](&v.Model)
	hasType[string](&v.ModelURL)
	hasType[model.Backend](&v.Backend)
	hasType[model.Backend](&v.Strong)
	hasType[[]tool.Effect](&v.Allow)
	hasType[func(context.Context, tool.Intent) (bool, error)](&v.Ask)
	hasType[func(context.Context, string) (string, error)](&v.HandOver)
	hasType[bool](&v.ReadOnly)
	hasType[[]string](&v.Trust)
	hasType[[]string](&v.Folders)
	hasType[map[string]string](&v.Secrets)
	hasType[func(agent.Event)](&v.OnEvent)
}

func _(v *errand.Report) {
	hasType[int64](&v.Run)
	hasType[agent.Status](&v.Status)
	hasType[bool](&v.Verified)
	hasType[string](&v.Answer)
	hasType[int](&v.Steps)
	hasType[int](&v.ModelCalls)
	hasType[int](&v.PromptTokens)
	hasType[int](&v.CachedTokens)
	hasType[float64](&v.Seconds)
	hasType[[]string](&v.Files)
	hasType[string](&v.Error)
	hasType[string](&v.Workflow)
	hasType[any](&v.Outputs)
	hasType[string](&v.Screenshot)
}

// Package agent.
func _() {
	hasType[error](&agent.ErrBudget)
	hasType[error](&agent.ErrGaveUp)
	hasType[error](&agent.ErrOver)
	hasType[error](&agent.ErrStuck)
	isFunc[func(model.Backend, *tool.Registry, agent.Options) *agent.Agent](agent.New)
	isFunc[func(error) agent.Status](agent.StatusOf)
}

func _(v *agent.Act) {
	_ = (func(tool.Call) (tool.Result, error))(*v)
}

func _(_ *agent.Agent) {
	isFunc[func(*agent.Agent)]((*agent.Agent).Clear)
	isFunc[func(*agent.Agent, context.Context, string) agent.Result]((*agent.Agent).Run)
}

func _(v *agent.Calling) {
	_ = string(*v)
}

func _(v *agent.Event) {
	hasType[string](&v.Thinking)
	hasType[string](&v.Draft)
	hasType[string](&v.Note)
	hasType[*agent.Step](&v.Step)
}

func _(v *agent.Options) {
	hasType[string](&v.Instructions)
	hasType[[]string](&v.Examples)
	hasType[func(*tool.Tool) bool](&v.Offer)
	hasType[func(*tool.Tool) bool](&v.Suggest)
	hasType[[]string](&v.Staples)
	hasType[func(context.Context, agent.Act) string](&v.Lead)
	hasType[agent.Calling](&v.Calling)
	hasType[int](&v.MaxSteps)
	hasType[int](&v.MaxTokens)
	hasType[time.Duration](&v.Timeout)
	hasType[float64](&v.Temperature)
	hasType[bool](&v.Think)
	hasType[func(context.Context, string) (string, error)](&v.Observe)
	hasType[func(string, string, bool) string](&v.Quote)
	hasType[func() string](&v.Doubt)
	hasType[func(context.Context, string) string](&v.Check)
	hasType[func(context.Context) []string](&v.Corrections)
	hasType[model.Backend](&v.Strong)
	hasType[func(string) bool](&v.StartStrong)
	hasType[func(agent.Event)](&v.OnEvent)
}

func _(v *agent.Result) {
	hasType[agent.Status](&v.Status)
	hasType[string](&v.Answer)
	hasType[error](&v.Err)
	hasType[int](&v.Steps)
	hasType[int](&v.ModelCalls)
	hasType[int](&v.PromptTokens)
	hasType[int](&v.CachedTokens)
	hasType[int](&v.OutputTokens)
	hasType[[]string](&v.Files)
}

func _(v *agent.Status) {
	_ = string(*v)
}

func _(v *agent.Step) {
	hasType[int](&v.Number)
	hasType[string](&v.Thought)
	hasType[tool.Call](&v.Call)
	hasType[tool.Result](&v.Result)
	hasType[error](&v.Err)
	hasType[time.Duration](&v.Duration)
	hasType[int](&v.PromptTokens)
	hasType[int](&v.CachedTokens)
	hasType[bool](&v.CacheGuessed)
}

// Package model.
func _() {
	hasType[error](&model.ErrContextFull)
	hasType[error](&model.ErrUnavailable)
	hasType[error](&model.ErrUnknownModel)
	hasType[error](&model.ErrUnsupported)
	isFunc[func(error, time.Duration) error](model.RetryAfter)
}

func _(v model.Backend) {
	var same interface {
		Chat(context.Context, model.Request, func(model.Delta)) (model.Reply, error)
		Load(context.Context) (model.Info, error)
	} = v
	_ = model.Backend(same)
}

func _(v *model.Call) {
	hasType[string](&v.ID)
	hasType[string](&v.Name)
	hasType[string](&v.Args)
}

func _(v *model.Delta) {
	hasType[string](&v.Content)
	hasType[string](&v.Thinking)
}

func _(v *model.Failover) {
	hasType[[]model.Backend](&v.Backends)
	hasType[time.Duration](&v.Rest)
	hasType[func(error)](&v.OnFailure)
	isFunc[func(*model.Failover, context.Context, model.Request, func(model.Delta)) (model.Reply, error)]((*model.Failover).Chat)
	isFunc[func(*model.Failover, context.Context) (model.Info, error)]((*model.Failover).Load)
}

func _(v *model.Info) {
	hasType[int](&v.Context)
	hasType[bool](&v.NativeCalls)
	hasType[bool](&v.Blind)
}

func _(v *model.Message) {
	hasType[model.Role](&v.Role)
	hasType[string](&v.Content)
	hasType[[][]byte](&v.Images)
	hasType[[]model.Call](&v.Calls)
	hasType[*model.Call](&v.Answers)
}

func _(v *model.Patient) {
	hasType[model.Backend](&v.Backend)
	hasType[time.Duration](&v.Silence)
	hasType[int](&v.Attempts)
	hasType[time.Duration](&v.Backoff)
	hasType[func(error, time.Duration)](&v.OnRetry)
	isFunc[func(model.Patient, context.Context, model.Request, func(model.Delta)) (model.Reply, error)](model.Patient.Chat)
	isFunc[func(model.Patient, context.Context) (model.Info, error)](model.Patient.Load)
}

func _(v *model.Reply) {
	hasType[model.Message](&v.Message)
	hasType[model.Role](&v.Role)
	hasType[string](&v.Content)
	hasType[[][]byte](&v.Images)
	hasType[[]model.Call](&v.Calls)
	hasType[*model.Call](&v.Answers)
	hasType[string](&v.Thinking)
	hasType[bool](&v.Cut)
	hasType[int](&v.PromptTokens)
	hasType[int](&v.OutputTokens)
	hasType[int](&v.CachedTokens)
	hasType[bool](&v.CacheGuessed)
}

func _(v *model.Request) {
	hasType[[]model.Message](&v.Messages)
	hasType[[]model.ToolSpec](&v.Tools)
	hasType[json.RawMessage](&v.Schema)
	hasType[float64](&v.Temperature)
	hasType[int](&v.MaxTokens)
	hasType[bool](&v.Think)
	isFunc[func(model.Request) int](model.Request.Size)
}

func _(v *model.Role) {
	_ = string(*v)
}

func _(v *model.ToolSpec) {
	hasType[string](&v.Name)
	hasType[string](&v.Description)
	hasType[json.RawMessage](&v.Schema)
}

// Package ollama.
func _() {
	isFunc[func(ollama.Options) (*ollama.Backend, error)](ollama.New)
}

func _(_ *ollama.Backend) {
	isFunc[func(*ollama.Backend, context.Context, model.Request, func(model.Delta)) (model.Reply, error)]((*ollama.Backend).Chat)
	isFunc[func(*ollama.Backend, context.Context) (model.Info, error)]((*ollama.Backend).Load)
}

func _(v *ollama.Options) {
	hasType[string](&v.URL)
	hasType[string](&v.Model)
	hasType[int](&v.Context)
}

// Package openai.
func _() {
	isFunc[func(openai.Options) (*openai.Backend, error)](openai.New)
}

func _(_ *openai.Backend) {
	isFunc[func(*openai.Backend, context.Context, model.Request, func(model.Delta)) (model.Reply, error)]((*openai.Backend).Chat)
	isFunc[func(*openai.Backend, context.Context) (model.Info, error)]((*openai.Backend).Load)
}

func _(v *openai.Options) {
	hasType[string](&v.URL)
	hasType[string](&v.Model)
	hasType[string](&v.Key)
	hasType[int](&v.Context)
}

// Package tool.
func _() {
	isFunc[func(string) string](tool.CompleteURL)
	hasType[error](&tool.ErrArguments)
	hasType[error](&tool.ErrDeclined)
	hasType[error](&tool.ErrFatal)
	hasType[error](&tool.ErrNeedsHuman)
	hasType[error](&tool.ErrUnknown)
	isFunc[func(error) error](tool.Fatal)
	isFunc[func(tool.Spec, *jsonschema.Schema, func(context.Context, map[string]any) (tool.Result, error)) (*tool.Tool, error)](tool.FromSchema)
	isFunc[func(tool.Spec, func(context.Context, struct{}) (tool.Result, error)) *tool.Tool](tool.New[struct{}])
	isFunc[func(context.Context, tool.Intent) error](tool.Permit)
}

func _(v *tool.Call) {
	hasType[string](&v.Name)
	hasType[json.RawMessage](&v.Args)
}

func _(v *tool.Detail) {
	hasType[string](&v.Label)
	hasType[string](&v.Text)
}

func _(v *tool.Effect) {
	_ = string(*v)
	isFunc[func(tool.Effect) bool](tool.Effect.Harmless)
}

func _(v tool.Gate) {
	var same interface {
		Permit(context.Context, tool.Intent) (string, error)
	} = v
	_ = tool.Gate(same)
}

func _(v *tool.Image) {
	hasType[string](&v.MIME)
	hasType[[]byte](&v.Data)
}

func _(v *tool.Intent) {
	hasType[tool.Effect](&v.Effect)
	hasType[string](&v.Summary)
	hasType[[]tool.Detail](&v.Details)
	hasType[string](&v.URL)
	hasType[string](&v.Caution)
	hasType[string](&v.Tool)
}

func _(v tool.Journal) {
	var same interface {
		Begin(context.Context, tool.Call) (func(tool.Outcome) error, error)
	} = v
	_ = tool.Journal(same)
}

func _(v *tool.Outcome) {
	hasType[tool.Result](&v.Result)
	hasType[string](&v.Text)
	hasType[bool](&v.Unchanged)
	hasType[[]string](&v.Files)
	hasType[[]tool.Image](&v.Images)
	hasType[error](&v.Err)
	hasType[tool.Effect](&v.Effect)
	hasType[string](&v.Decision)
	hasType[[]tool.Ruling](&v.Rulings)
	hasType[time.Duration](&v.Duration)
}

func _(v *tool.Registry) {
	hasType[tool.Gate](&v.Gate)
	hasType[tool.Journal](&v.Journal)
	isFunc[func(*tool.Registry, ...*tool.Tool)]((*tool.Registry).Add)
	isFunc[func(*tool.Registry, string) *tool.Tool]((*tool.Registry).Lookup)
	isFunc[func(*tool.Registry, ...string)]((*tool.Registry).Remove)
	isFunc[func(*tool.Registry, context.Context, tool.Call) (tool.Result, error)]((*tool.Registry).Run)
	isFunc[func(*tool.Registry) []*tool.Tool]((*tool.Registry).Tools)
}

func _(v *tool.Result) {
	hasType[string](&v.Text)
	hasType[bool](&v.Unchanged)
	hasType[[]string](&v.Files)
	hasType[[]tool.Image](&v.Images)
}

func _(v *tool.Ruling) {
	hasType[tool.Intent](&v.Intent)
	hasType[tool.Effect](&v.Effect)
	hasType[string](&v.Summary)
	hasType[[]tool.Detail](&v.Details)
	hasType[string](&v.URL)
	hasType[string](&v.Caution)
	hasType[string](&v.Tool)
	hasType[string](&v.Decision)
}

func _(v *tool.Spec) {
	hasType[string](&v.Name)
	hasType[string](&v.Description)
	hasType[tool.Effect](&v.Effect)
	hasType[string](&v.Family)
	hasType[func() map[string][]string](&v.Choices)
	hasType[func() bool](&v.Usable)
}

func _(v tool.StrictGate) {
	var same interface {
		Admit(context.Context, tool.Call, tool.Effect) (string, error)
		Permit(context.Context, tool.Intent) (string, error)
	} = v
	_ = tool.StrictGate(same)
}

func _(v *tool.Tool) {
	hasType[tool.Spec](&v.Spec)
	hasType[string](&v.Name)
	hasType[string](&v.Description)
	hasType[tool.Effect](&v.Effect)
	hasType[string](&v.Family)
	hasType[func() map[string][]string](&v.Choices)
	hasType[func() bool](&v.Usable)
	isFunc[func(*tool.Tool) *jsonschema.Schema]((*tool.Tool).BasicSchema)
	isFunc[func(*tool.Tool, json.RawMessage) (json.RawMessage, error)]((*tool.Tool).Check)
	isFunc[func(*tool.Tool) *jsonschema.Schema]((*tool.Tool).Schema)
}

func TestPromisedConstants(t *testing.T) {
	for _, c := range []struct {
		name      string
		now, then any
	}{
		{"agent.Auto", agent.Auto, agent.Calling("")},
		{"agent.Cancelled", agent.Cancelled, agent.Status("cancelled")},
		{"agent.Constrained", agent.Constrained, agent.Calling("constrained")},
		{"agent.DefaultMaxSteps", agent.DefaultMaxSteps, 30},
		{"agent.Done", agent.Done, agent.Status("done")},
		{"agent.Failed", agent.Failed, agent.Status("failed")},
		{"agent.Native", agent.Native, agent.Calling("native")},
		{"agent.NeedsHuman", agent.NeedsHuman, agent.Status("needs_human")},
		{"model.Assistant", model.Assistant, model.Role("assistant")},
		{"model.DefaultAttempts", model.DefaultAttempts, 4},
		{"model.DefaultBackoff", model.DefaultBackoff, 500 * time.Millisecond},
		{"model.DefaultRest", model.DefaultRest, 5 * time.Minute},
		{"model.DefaultSilence", model.DefaultSilence, 2 * time.Minute},
		{"model.System", model.System, model.Role("system")},
		{"model.Tool", model.Tool, model.Role("tool")},
		{"model.User", model.User, model.Role("user")},
		{"ollama.DefaultContext", ollama.DefaultContext, 16384},
		{"openai.DefaultContext", openai.DefaultContext, 16384},
		{"tool.Credentials", tool.Credentials, tool.Effect("credentials")},
		{"tool.Delete", tool.Delete, tool.Effect("delete")},
		{"tool.File", tool.File, tool.Effect("file")},
		{"tool.Interact", tool.Interact, tool.Effect("interact")},
		{"tool.Leave", tool.Leave, tool.Effect("leave")},
		{"tool.Network", tool.Network, tool.Effect("network")},
		{"tool.Pay", tool.Pay, tool.Effect("pay")},
		{"tool.Read", tool.Read, tool.Effect("read")},
		{"tool.Script", tool.Script, tool.Effect("script")},
		{"tool.Send", tool.Send, tool.Effect("send")},
	} {
		if c.now != c.then {
			t.Errorf("%s was %T %[2]v, and is %T %[3]v", c.name, c.then, c.now)
		}
	}
}

// A report's JSON is what `errand run --json` prints.
func TestPromisedMembersOfAReport(t *testing.T) {
	const then = `{"run": 1, "status": "done", "verified": true, "answer": "a", "steps": 2, "model_calls": 3,
		"prompt_tokens": 4, "cached_tokens": 5, "seconds": 6.5, "files": ["b"], "error": "c", "workflow": "d",
		"outputs": {"e": "f"}, "screenshot": "g"}`
	var report errand.Report
	if err := json.Unmarshal([]byte(then), &report); err != nil {
		t.Fatal(err)
	}
	encoded, _ := json.Marshal(report)
	var want, got map[string]any
	if err := errors.Join(json.Unmarshal([]byte(then), &want), json.Unmarshal(encoded, &got)); err != nil {
		t.Fatal(err)
	}
	for name, value := range want {
		if !reflect.DeepEqual(got[name], value) {
			t.Errorf("%s was %v, and is %v", name, value, got[name])
		}
	}
}
