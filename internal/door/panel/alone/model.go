package alone

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/ollama/ollama/api"

	"errand/agent"
	"errand/internal/browser/cdp"
	"errand/internal/engine/inbrowser"
	"errand/internal/plan/pilot"
	"errand/model"
	"errand/model/ollama"
	"errand/model/openai"
	"errand/tool"
)

const ollamaAddress = "http://127.0.0.1:11434"

func (h *handler) backend() (backend model.Backend, err error) {
	kind, name := pilot.SplitModel(h.settings.Model)
	switch address := tool.CompleteURL(h.settings.ModelURL); {
	case name == "":
		err = errors.New("errand has no model yet: choose one in the settings")
	case kind == "browser":
		backend = inbrowser.Backend{Name: name, Dial: func() (cdp.Transport, error) { return h.host.Open(0), nil }}
	case kind == "openai":
		backend, err = openai.New(openai.Options{URL: address, Model: name, Key: h.settings.ModelKey})
	default:
		backend, err = ollama.New(ollama.Options{URL: cmp.Or(address, ollamaAddress), Model: name})
	}
	return model.Patient{Backend: backend}, err
}

// explain is an error's message with what a person who has only the extension can do about it.
func explain(err error) string {
	var refusal api.StatusError
	var cure string
	switch {
	case errors.Is(err, context.Canceled):
		return "interrupted"
	case errors.As(err, &refusal) && refusal.StatusCode == http.StatusForbidden:
		cure = "Ollama lets in only the extensions that it is told of. Set the variable OLLAMA_ORIGINS as errand's settings show it, and start Ollama again"
	case errors.Is(err, model.ErrOutOfMemory):
		cure = "close other programs, choose a smaller model, or start Ollama again with the variable LLAMA_ARG_CACHE_RAM set to 512"
	case errors.Is(err, model.ErrUnavailable), errors.Is(err, model.ErrUnknownModel):
		cure = "see that the server runs and has the model, or correct the settings"
	case errors.Is(err, model.ErrContextFull):
		cure = "clear the conversation, or select less"
	case errors.Is(err, agent.ErrBudget):
		cure = "raise the most steps in the settings"
	case errors.Is(err, agent.ErrStuck):
		cure = "say the task in smaller steps, or choose a larger model"
	default:
		return err.Error()
	}
	return fmt.Sprintf("%v: %s", err, cure)
}
