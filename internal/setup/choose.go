package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
)

// The sources of models.
const (
	SourceLibrary = "ollama"
	SourceHub     = "hf"
)

// ErrDeclined means that the person did not want something installed.
var ErrDeclined = errors.New("nothing was installed, as you wished")

// Dialogue is how set-up talks to the person.
type Dialogue struct {
	// Confirm asks a question that has yes or no for an answer.
	Confirm func(ctx context.Context, question string) (bool, error)
	Say     func(text string)
}

// Require asks a question, and returns ErrDeclined for a no.
func (d Dialogue) Require(ctx context.Context, question string) error {
	yes, err := d.Confirm(ctx, question)
	if err == nil && !yes {
		return ErrDeclined
	}
	return err
}

// PullDefault offers the candidates in turn until one can be had, and returns its name on
// the server. A source limits where it looks.
func (p Puller) PullDefault(ctx context.Context, candidates []Candidate, source string, dialogue Dialogue) (string, error) {
	for _, candidate := range candidates {
		sources := sourcesOf(candidate, source)
		if len(sources) == 0 {
			continue
		}
		if err := dialogue.Require(ctx, fmt.Sprintf("Download the model %s (up to %.1f GB)?", candidate.Title, candidate.Download)); err != nil {
			return "", err
		}
		for _, from := range sources {
			name, err := p.Pull(ctx, from)
			if err == nil || ctx.Err() != nil {
				return name, err
			}
			dialogue.Say(fmt.Sprintf("%s is not to be had from there: %v", candidate.Title, err))
		}
	}
	return "", errors.New("no model could be had: check the network, name a mirror in HF_ENDPOINT, or import a file with `errand model pull FILE`")
}

// sourcesOf puts the library first, whose files are ready to run, unless the person has
// named a mirror of the hub.
func sourcesOf(candidate Candidate, source string) []string {
	library, hub := "ollama:"+candidate.Library, "hf:"+candidate.Hub
	switch {
	case source == SourceLibrary && candidate.Library == "":
		return nil
	case source == SourceLibrary:
		return []string{library}
	case source == SourceHub || candidate.Library == "":
		return []string{hub}
	case os.Getenv("HF_ENDPOINT") != "":
		return []string{hub, library}
	}
	return []string{library, hub}
}
