package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"errand/internal/engine"
	"errand/internal/guard"
	"errand/internal/guard/site"
	"errand/internal/store"
)

func (a *app) approvalsCommand() *cobra.Command {
	var forRun, always, onlyReads bool
	list := newCommand("list", "List the open questions, and what is allowed for always")
	list.RunE = a.withStore(func(ctx context.Context, journal *store.Store, _ []string) error {
		questions, err := journal.Questions(ctx)
		grants, unread := engine.Grants{Store: journal}.List(ctx)
		if err := errors.Join(err, unread); err != nil {
			return err
		}
		if a.asJSON {
			return a.printJSON(map[string]any{"questions": questions, "always": grants})
		}
		a.listQuestions(questions, grants)
		return nil
	})
	a.addJSON(list)
	allow := newCommand("allow ID [ANSWER]", "Say yes to a question, or answer it with a text, a code or an option's number")
	allow.Args = cobra.MinimumNArgs(1)
	allow.RunE = a.withStore(func(ctx context.Context, journal *store.Store, args []string) error {
		choice := guard.Once
		switch {
		case onlyReads:
			choice = guard.OnlyReads
		case always:
			choice = guard.Always
		case forRun:
			choice = guard.ForRun
		}
		return a.answer(ctx, journal, args[0], store.Answer{Choice: string(choice), Text: strings.Join(args[1:], " ")})
	})
	allow.Flags().BoolVar(&forRun, "for-run", false, "allow that effect on that site until the run ends")
	allow.Flags().BoolVar(&always, "always", false, "allow that effect on that site from now on")
	allow.Flags().BoolVar(&onlyReads, "only-reads", false, "say that this kind of request changes nothing on that site")
	deny := newCommand("deny ID", "Say no to a question")
	deny.RunE = a.withStore(func(ctx context.Context, journal *store.Store, args []string) error {
		return a.answer(ctx, journal, args[0], store.Answer{Choice: string(guard.No)})
	})
	revoke := newCommand("revoke SITE [EFFECT]", "Take back what is allowed on a site for always")
	revoke.RunE = a.withStore(a.revoke)
	return group("approvals", "Answer the questions of runs, from any terminal", list, allow, deny, revoke)
}

func (a *app) listQuestions(questions []store.Question, grants []guard.Grant) {
	if len(questions) == 0 {
		a.print("No question is open.")
	}
	for _, q := range questions {
		state := "is waiting"
		if !q.Waiting {
			state = "got no answer; one given by " + q.Expires.Format("15:04") + " counts for the next try"
		}
		a.print("%d: %s, asked at %s. Run %d %s.\n    %s", q.ID, strings.TrimSpace(q.Effect+" "+q.Kind), q.Asked.Format(time.TimeOnly), q.Run, state, strings.ReplaceAll(withOptions(q), "\n", "\n    "))
	}
	for _, grant := range grants {
		a.print("Always allowed on %s: %s", grant.Site, strings.TrimSpace(string(grant.Effect)+" "+grant.Request))
	}
}

func withOptions(q store.Question) string {
	return strings.Join(append([]string{q.Text}, guard.Numbered(q.Options)...), "\n")
}

func (a *app) answer(ctx context.Context, journal *store.Store, number string, answer store.Answer) error {
	id, err := parseNumber("question", number)
	if err != nil {
		return err
	}
	q, err := engine.Answer(ctx, journal, id, answer)
	if errors.Is(err, engine.ErrNoText) {
		return usagef("%w: for more than once, give --for-run or --always", err)
	}
	if !q.Waiting {
		return a.printUnless(err, "Answered: %s. Run %d is no longer waiting, so it counts for the next try at the same action.", answer.Choice, q.Run)
	}
	return a.printUnless(err, "Answered: %s.", answer.Choice)
}

func (a *app) revoke(ctx context.Context, journal *store.Store, args []string) error {
	kept := engine.Grants{Store: journal}
	grants, err := kept.List(ctx)
	grants = slices.DeleteFunc(grants, func(g guard.Grant) bool {
		return g.Site != site.Of(args[0]) || len(args) > 1 && string(g.Effect) != args[1]
	})
	if err == nil && len(grants) == 0 {
		return fmt.Errorf("nothing like %q is allowed for always: see `errand approvals list`", strings.Join(args, " "))
	}
	for i := 0; i < len(grants) && err == nil; i++ {
		err = a.printUnless(kept.Revoke(ctx, grants[i]), "%s on %s asks again.", grants[i].Effect, grants[i].Site)
	}
	return err
}
