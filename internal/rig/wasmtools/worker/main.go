//go:build js

// worker runs the core tools in the extension for a test: see wasmtools.
package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"log"
	"net/http"
	"time"

	"errand/internal/browser"
	"errand/internal/browser/cdp"
	"errand/internal/browser/relay"
	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/internal/rig/wasmtools"
	"errand/internal/skills"
	"errand/internal/skills/session"
	"errand/tool"
)

// lobby is the test's address. The linker sets it.
var lobby string

func main() {
	host, err := relay.FromWorker()
	if err != nil {
		log.Fatal(err)
	}
	go func() { log.Fatal(host.Serve(func(relay.Message) {})) }()
	for {
		go serve(host, exchange(lobby, wasmtools.Report{}).Join)
	}
}

func exchange(address string, report wasmtools.Report) (order wasmtools.Order) {
	body, _ := json.Marshal(report)
	response, err := http.Post(address, "application/json", bytes.NewReader(body))
	if err == nil {
		defer response.Body.Close()
		err = json.NewDecoder(response.Body).Decode(&order)
	}
	if err != nil {
		log.Fatal(err)
	}
	return order
}

func serve(host *relay.Host, user string) {
	ctx, report := context.Background(), wasmtools.Report{}
	own, err := browser.Open(ctx, browser.Options{
		ActionTimeout: 2 * time.Second, NavigationTimeout: 5 * time.Second,
		Relay: func() (cdp.Transport, error) { return host.Open(0), nil },
	})
	if err != nil {
		log.Fatal(err)
	}
	tools := &toolHost{browser: own, report: &report}
	kit := skills.New(session.Options{Host: tools})
	registry := &tool.Registry{Gate: &guard.Gate{Ask: func(_ context.Context, q guard.Question) (guard.Reply, error) {
		return guard.Reply{Answer: exchange(user, wasmtools.Report{Question: &q.Intent}).Answer}, nil
	}}}
	registry.Add(kit.CoreTools()...)
	for order := exchange(user, report); order.Call != nil; order = exchange(user, report) {
		report = wasmtools.Report{Files: map[string][]byte{}}
		report.Result, err = registry.Run(ctx, *order.Call)
		report.Result.Value = nil // only the text travels
		if err != nil {
			report.Err, report.Declined = err.Error(), errors.Is(err, tool.ErrDeclined)
		}
	}
	if opened := tools.opened; opened != nil {
		tabs, _ := opened.Tabs()
		for _, tab := range tabs {
			_ = opened.CloseTab(ctx, tab)
		}
	}
	kit.Close(ctx)
	own.Close()
	exchange(user, wasmtools.Report{})
}

// toolHost puts the files that tools write in the report.
type toolHost struct {
	session.BareHost
	browser *browser.Browser
	opened  *browser.Context
	report  *wasmtools.Report
}

func (h *toolHost) OpenContext(ctx context.Context, refs *view.Counter, _ bool) (_ *browser.Context, err error) {
	h.opened, err = h.browser.NewContext(ctx, browser.ContextOptions{Refs: refs, Viewport: browser.Size{Width: 1280, Height: 720}})
	return h.opened, err
}

func (h *toolHost) Attach(name string, data []byte) { h.report.Files[name] = data }
