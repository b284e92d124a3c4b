package server

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"errand/internal/rig"
	"errand/internal/setup"
)

func TestAModelIsReadyOnlyOnceItHasAnswered(t *testing.T) {
	t.Parallel()
	s := serve(t, "", rig.Say(`{"ready": true}`))
	rig.Contains(t, s.ask("POST /api/settings/model/trial", ""), "200 ", "openai:script")
	release := must2(s.Engines.Get(t.Context())) // a run at work keeps the earlier model
	defer release()
	rig.Contains(t, s.ask("PUT /api/settings/model", `{"model": "openai:a", "url": "`+rig.DeadURL()+`", "context": 4096}`), "200 ")
	rig.Contains(t, s.ask("POST /api/settings/model/trial", ""), "502 ")
}

func must2[A, B any](_ A, b B, err error) B { return must(b, err) }

// It is not parallel, since it names the hub in the environment.
func TestInstallingAModelFromTheFirstPage(t *testing.T) {
	ollama, hub, weights, goOn := rig.EmptyOllama(t), rig.NewSite(t, nil), rig.TinyModel(), make(chan struct{})
	offer := setup.Catalog[1] // which is not in Ollama's library
	hub.HandleFunc("/api/models/"+offer.Hub+"/tree/main", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `[{"type":"file","path":"a-Q4_K_M.gguf","size":%d,"lfs":{"oid":"%x"}}]`, len(weights), sha256.Sum256(weights))
	})
	hub.HandleFunc("/"+offer.Hub+"/resolve/main/a-Q4_K_M.gguf", func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write(weights[:len(weights)/2])
		_ = http.NewResponseController(w).Flush()
		select {
		case <-goOn:
		case <-r.Context().Done():
		}
		_, _ = w.Write(weights[len(weights)/2:])
	})
	t.Setenv("HF_ENDPOINT", hub.URL)
	s := serve(t, "")
	if !strings.Contains(s.ask("GET /api/setup", ""), `"`+offer.Title+`"`) {
		t.Skip("this machine has too little memory for", offer.Title)
	}
	s.ask("PUT /api/settings/model", `{"url": "`+ollama.URL+`"}`)
	rig.Contains(t, s.ask("POST /api/setup/model", `{"title": "a/b"}`), "400 ")
	v := visit(t, s.url+"/#token="+token)
	v.clicks("Install a model")
	v.do("select_option", "target", "dialog select", "values", []string{offer.Title})
	v.submits()
	v.sees("Installing a model", "a-Q4_K_M.gguf")
	rig.Contains(t, s.ask("POST /api/setup/browser", ""), "409 ")
	close(goOn)
	rig.Eventually(t, "the page to see the model", func() bool { return !strings.Contains(v.finds(`document.body.textContent`), "Install a model") })
	rig.Contains(t, s.ask("GET /api/settings/model", "")+s.ask("GET /api/setup/models", ""), `"model":"ollama:smollm3`, `"models":["smollm3`)
	v.hasNoFaults()
}
