package pictures

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strings"

	"errand/internal/skills/session"
)

// LookTool is the tool that shows a picture to a model. What it replies is that model's word, and not the page's.
const LookTool = "browser_look"

const (
	lookJob = "Answer briefly from what this picture of a web page shows."
	// sure is the least probability of a yes with which a check passes.
	sure = 0.9
)

// The test card is a picture whose contents are known.
var (
	//go:embed card/card.png
	cardPicture []byte
	//go:embed card/card.txt
	cardStatements string
)

// cardResult is how the session's vision model has done on the test card.
type cardResult struct {
	isKnown bool
	// mistake is the first statement that it got wrong, or empty.
	mistake string
}

type lookArgs struct {
	Question string `json:"question,omitempty" tool:"expected"`
	source
	Expect string `json:"expect,omitempty" jsonschema:"A statement: the call fails unless it is true" tool:"advanced"`
}

// look makes requests of its own, so that no picture stays in any conversation.
func (s *Skill) look(ctx context.Context, args lookArgs) (session.Reply, error) {
	if (args.Question == "") == (args.Expect == "") {
		return session.Reply{}, errors.New("give either question or expect")
	}
	_, data, err := s.see(ctx, args.source)
	if err != nil {
		return session.Reply{}, err
	}
	var answer string
	if args.Expect != "" {
		answer, err = "The vision model finds that this is so.", s.check(ctx, args.Expect, data)
	} else {
		answer, err = s.Consult(ctx, lookJob, args.Question, nil, nil, data)
	}
	if err != nil {
		return session.Reply{}, err
	}
	return s.Deliver(ctx, answer, session.OutputArgs{})
}

// check is nil if a statement is true of a picture. A weak model agrees, and surely, with a statement that is nearly
// true, and cannot answer the question the other way round. So its word counts only once it has passed the test card.
func (s *Skill) check(ctx context.Context, statement string, picture []byte) error {
	if err := s.testModel(ctx); err != nil {
		return err
	}
	yes, err := s.believes(ctx, statement, picture)
	switch {
	case err != nil:
		return err
	case yes <= 1-sure:
		return fmt.Errorf("the vision model finds that this is not so: %s", statement)
	case yes < sure:
		return fmt.Errorf("the vision model is not sure of this: %s", statement)
	}
	return nil
}

// testModel shows the model the test card, once in a session.
func (s *Skill) testModel(ctx context.Context) error {
	if !s.card.isKnown {
		mistake, err := s.firstMistake(ctx)
		if err != nil {
			return err
		}
		s.card = cardResult{isKnown: true, mistake: mistake}
	}
	if s.card.mistake != "" {
		return fmt.Errorf("the vision model is too weak for a check, since it misjudged %q on errand's test picture: "+
			"name a stronger one with --vision-model, or check the page's text", s.card.mistake)
	}
	return nil
}

func (s *Skill) firstMistake(ctx context.Context) (string, error) {
	for line := range strings.Lines(cardStatements) {
		truth, statement, _ := strings.Cut(strings.TrimSpace(line), ": ")
		if truth != "true" && truth != "false" {
			continue
		}
		s.Progress(ctx, "testing the vision model")
		yes, err := s.believes(ctx, statement, cardPicture)
		if err != nil {
			return "", err
		}
		if truth == "true" && yes < sure || truth == "false" && yes > 1-sure {
			return statement, nil
		}
	}
	return "", nil
}

func (s *Skill) believes(ctx context.Context, statement string, picture []byte) (yes float64, err error) {
	question := fmt.Sprintf("Is this statement true of the picture? %q Answer yes or no.", statement)
	return s.OddsOfYes(ctx, lookJob, question, picture)
}
