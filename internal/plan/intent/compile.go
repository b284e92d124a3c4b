package intent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/guard"
	"errand/internal/plan/choice"
	"errand/model"
)

const (
	maxSteps = 4
	// planTokens is room for a plan, besides the texts that it copies.
	planTokens = 160
	// maxRequest is the length in bytes of the longest request that is planned.
	maxRequest = 2000
)

// ErrNoPlan means that the model has not written a plan.
var ErrNoPlan = errors.New("the model made no plan")

// Compile has the model write a request as a plan, and checks that. The grammar has no step beyond the request's reach.
func Compile(ctx context.Context, adviser *choice.Adviser, request string, label Label) (Plan, error) {
	if len(request) > maxRequest {
		return Plan{}, ErrNoPlan
	}
	plan, err := compile(ctx, adviser, request, label.Reach, schemaFor(label.Reach, everyKind))
	switch {
	case err != nil:
	case plan.readsForNothing(request):
		plan, err = compile(ctx, adviser, request, label.Reach, schemaFor(label.Reach, Ask))
	case plan.changesWhatIsNew(request):
		plan, err = compile(ctx, adviser, request, label.Reach, schemaFor(label.Reach, Change))
	}
	if err != nil {
		return Plan{}, err
	}
	if label.Deletes && !plan.IsOther() && !plan.Has(func(a Action) bool { return a == Delete }) {
		return Plan{}, fmt.Errorf("%w: it seems to ask for a deletion, and the plan is to %s", ErrUnclear, plan)
	}
	return cover(ctx, adviser, plan, request, label)
}

func compile(ctx context.Context, adviser *choice.Adviser, request string, reach guard.Reach, schema []byte) (Plan, error) {
	bounds := model.Request{Schema: schema, MaxTokens: planTokens + len(request)/2}
	answer, err := adviser.Say(ctx, "Request: "+request, bounds)
	if err != nil {
		return Plan{}, err
	}
	var plan Plan
	if json.NewDecoder(strings.NewReader(answer.Text)).Decode(&plan) != nil || len(plan.Steps) == 0 {
		return Plan{}, ErrNoPlan
	}
	if plan.Has(func(a Action) bool { return verbs[a] == "" }) {
		return Plan{}, ErrNoPlan
	}
	return check(plan, request, reach)
}

// The schema is written out because the order of its keys is the order in which the model thinks. A grammar puts
// the required keys first, so none may come after an optional one.
const (
	phrasesSchema = `{"type":"array","maxItems":5,"items":{"type":"string"}}`
	valuesSchema  = `{"type":"array","minItems":1,"maxItems":12,"items":{"type":"array","minItems":2,"maxItems":2,"items":{"type":"string"}}}`

	itemKey  = `,"item":{"type":"string"}`
	whichKey = `,"match":` + phrasesSchema + `,"omit":` + phrasesSchema
	setKey   = `,"set":` + valuesSchema
)

// everyKind leaves none out of a schema.
const everyKind Action = ""

// schemaFor has the kinds of step within a reach, but for that of one action.
func schemaFor(reach guard.Reach, without Action) []byte {
	var kinds []string
	if without != Ask {
		kinds = append(kinds, stepSchema([]Action{Ask, List, Count, Total}, itemKey+whichKey, "item"))
	}
	kinds = append(kinds, stepSchema([]Action{Other}, ""))
	if reach != guard.NoChange {
		kinds = append(kinds, stepSchema([]Action{Add, Draft}, itemKey+setKey, "item", "set"))
	}
	if reach != guard.NoChange && without != Change {
		kinds = append(kinds, stepSchema([]Action{Change}, itemKey+whichKey+setKey, "item", "match"))
	}
	if reach == guard.AnyChange {
		kinds = append(kinds, stepSchema([]Action{Delete}, itemKey+whichKey, "item", "match"))
	}
	return fmt.Appendf(nil, `{"type":"object","additionalProperties":false,"required":["steps"],"properties":`+
		`{"steps":{"type":"array","minItems":1,"maxItems":%d,"items":{"anyOf":[%s]}}}}`, maxSteps, strings.Join(kinds, ","))
}

func stepSchema(actions []Action, keys string, required ...string) string {
	listed, _ := json.Marshal(actions)                              // texts always encode
	needed, _ := json.Marshal(slices.Insert(required, 0, "action")) // likewise
	return fmt.Sprintf(`{"type":"object","additionalProperties":false,"required":%s,"properties":{"action":{"type":"string","enum":%s}%s}}`,
		needed, listed, keys)
}
