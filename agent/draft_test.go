package agent_test

import (
	"context"
	"slices"
	"testing"

	"errand/agent"
	"errand/internal/rig"
	"errand/model"
)

// trickle streams a script's replies a character at a time.
type trickle struct{ *rig.Script }

func (t trickle) Chat(ctx context.Context, request model.Request, stream func(model.Delta)) (model.Reply, error) {
	reply, err := t.Script.Chat(ctx, request, nil)
	for _, character := range reply.Content {
		stream(model.Delta{Content: string(character)})
	}
	return reply, err
}

func TestTheAnswerIsToldAsItComes(t *testing.T) {
	var drafts []string
	script := &rig.Script{Turns: []rig.Turn{press("a"), rig.Act("done", `"answer": "好\"\u00e9\n"`)}}
	agent.New(trickle{script}, (&panel{}).registry(), agent.Options{OnEvent: func(event agent.Event) {
		if event.Draft != "" {
			drafts = append(drafts, event.Draft)
		}
	}}).Run(t.Context(), "Press a")
	if wanted := []string{"好", `好"`, `好"é`, "好\"é\n"}; !slices.Equal(drafts, wanted) {
		t.Errorf("got %q", drafts)
	}
}
