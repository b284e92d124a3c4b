package engine

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"errand/agent"
	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/internal/plan/pilot"
	"errand/model"
)

// host is the session as its browser tools know it.
type host struct{ *Session }

func (s host) OpenContext(ctx context.Context, refs *view.Counter, apart bool) (*browser.Context, error) {
	asCopy := s.options.OwnContext || s.options.parent != nil
	opened, err := s.engine.openContext(ctx, refs, apart || s.options.Isolated, asCopy, s.options.state, s.output)
	s.audience.Show(opened)
	return opened, err
}

func (s host) Ask(ctx context.Context, q guard.Question) (guard.Reply, error) {
	q.Picture = s.addPicture(ctx, false)
	return s.ask(ctx, q)
}

func (s host) Attended() bool { return s.attended() || s.engine.options.Wait > 0 }

func (s host) Progress(text string) { s.emit(agent.Event{Note: text}) }

func (s host) ClientFolders(ctx context.Context) []string {
	if s.options.Roots == nil {
		return nil
	}
	return s.options.Roots(ctx)
}

// advice has the replies to a task's short questions, by their hashes. The search for a workflow and the planner ask the
// same ones, and the model hears each once.
type advice map[[sha256.Size]byte]model.Reply

func (s host) Chat(ctx context.Context, request model.Request) (model.Reply, error) {
	if !request.Odds || s.advice == nil {
		return s.consult(ctx, request)
	}
	question := sha256.Sum256(fmt.Append(nil, request))
	if reply, known := s.advice[question]; known {
		return reply, nil
	}
	reply, err := s.consult(ctx, request)
	if err == nil {
		s.advice[question] = reply
	}
	return reply, err
}

func (s host) consult(ctx context.Context, request model.Request) (model.Reply, error) {
	backend := s.model
	if slices.ContainsFunc(request.Messages, func(message model.Message) bool { return len(message.Images) > 0 }) {
		backend = s.backend(s.engine.vision)
		info, err := backend.Load(ctx)
		if err != nil {
			return model.Reply{}, err
		}
		if info.Blind {
			return model.Reply{}, errors.New("this one takes no pictures: name one that does with --vision-model, or use browser_ocr")
		}
	}
	reply, err := pilot.Consult(ctx, backend, request, s.emit)
	if err == nil {
		s.spent.add(1, reply.PromptTokens, reply.CachedTokens)
	}
	return reply, err
}
