package skills

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"errand/internal/data/sense"
	"errand/internal/page/view"
	"errand/tool"
)

// These are for a workflow, which steers the session with no model to read its replies.

// Page returns the page as the last call left it or, with fresh, as it is now.
func (s *Session) Page(ctx context.Context, fresh bool) (*view.Page, error) {
	if tab, err := s.current(ctx); err != nil || !fresh && s.page != nil && s.page == s.told && tab.Dialog() == nil {
		return s.page, s.explain(ctx, err)
	}
	page, err := s.look(ctx)
	return page, s.explain(ctx, err)
}

// URL is the address of the current tab, or empty if none is open.
func (s *Session) URL() string {
	if s.tab == nil {
		return ""
	}
	return s.tab.URL()
}

// Busy reports whether the page is still at work on the last action.
func (s *Session) Busy() bool {
	return s.tab != nil && (s.tab.Busy() || s.page != nil && s.page.IsLoading())
}

// Revisitable is that of the current tab.
func (s *Session) Revisitable(redirected bool) bool {
	return s.tab != nil && s.tab.Revisitable(redirected)
}

// LacksSecret says why there is no secret of that name to type, or is nil.
func (s *Session) LacksSecret(name string) error {
	_, err := s.options.Secrets.Find(name)
	return err
}

type literalKey struct{}

// Literally makes the calls of a context type their texts as they are, with no secret filled in.
func Literally(ctx context.Context) context.Context {
	return context.WithValue(ctx, literalKey{}, true)
}

func (s *Session) steeringTools() []*tool.Tool {
	return []*tool.Tool{
		declare(s, tool.Spec{Name: "browser_set", Family: "chores", Description: "Give a field a value: a text, an option, or true or false."}, s.set),
		declare(s, tool.Spec{Name: "browser_seek", Family: "chores", Description: "Scroll and page through the list until a row has all these words."}, s.seek),
	}
}

type setArgs struct {
	target
	Value string `json:"value"`
}

func (s *Session) set(ctx context.Context, args setArgs) (Reply, error) {
	e, err := s.locate(ctx, args.Target)
	if err == nil {
		err = s.fill(ctx, e, formField{Value: args.Value})
	}
	if err != nil {
		return Reply{}, err
	}
	return s.report(ctx, "Set "+e.String()+".")
}

type seekArgs struct {
	Texts []string `json:"texts"`
	// Whole passes over rows in which a text is only a part of a longer one.
	Whole bool `json:"whole,omitempty"`
}

var errFound = errors.New("found")

func (s *Session) seek(ctx context.Context, args seekArgs) (Reply, error) {
	w, err := s.startWalk(ctx, "", 0)
	if err != nil {
		return Reply{}, err
	}
	wanted := view.Description{RowContains: args.Texts}
	if args.Whole {
		wanted = view.Description{Row: args.Texts}
	}
	err = w.visit(ctx, func(fresh []*view.Row) error {
		if slices.ContainsFunc(fresh, wanted.IsRow) {
			return errFound
		}
		return nil
	})
	if errors.Is(err, errFound) {
		return s.report(ctx, "Found the row.")
	}
	return Reply{}, errors.Join(cmp.Or(err, fmt.Errorf("no row of the list has %q", args.Texts)), w.rewind(ctx))
}

// Choose has a model pick one of some answers to a question about a text.
func (s *Session) Choose(ctx context.Context, question, text string, choices []string) (string, error) {
	var reply struct{ Answer string }
	listed, _ := json.Marshal(choices)
	_, err := s.Consult(ctx, `Answer a question about a text, as {"answer": "…"}.`, view.Clip(text, pieceTokens, "left out")+"\n\nQuestion: "+question+"\nAnswer with one of "+string(listed),
		map[string]any{"answer": map[string]any{"type": "string", "enum": choices}}, &reply)
	if i := slices.IndexFunc(choices, func(choice string) bool { return sense.Fold(choice) == sense.Fold(reply.Answer) }); i >= 0 {
		return choices[i], err
	}
	return "", cmp.Or(err, fmt.Errorf("the model answered %s, which is not one of the choices", strconv.Quote(view.Inline(reply.Answer, 40))))
}

// Tabs counts the open tabs.
func (s *Session) Tabs() int {
	all, _ := s.tabs()
	return len(all)
}
