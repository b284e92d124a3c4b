package cli_test

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"errand/internal/browser"
	"errand/internal/rig"
	"errand/internal/setup/demo"
)

var examplePages = map[string]string{
	"example.com/":        `<title>Plans</title><p>The Pro plan costs $12.`,
	"example.com/prices":  `<table><tr><th>SKU<th>Price<tr><td>a<td>1<tr><td>b<td>2</table>`,
	"example.com/stock":   `<table><tr><th>SKU<th>Count<tr><td>a<td>1<tr><td>b<td>2</table><a href=/stock/2>Next</a>`,
	"example.com/stock/2": `<table><tr><th>SKU<th>Count<tr><td>c<td>3</table>`,
	"example.com/shop":    `<table><tr><th>Title<th>Price<tr><td><a href=/lamp>Lamp</a><td>$90<tr><td><a href=/lamp?2>Torch</a><td>$9</table>`,
	"example.com/lamp":    `<title>Lamp</title><p class=price>$90</p><dl><dt>Weight<dd>2 kg</dl>`,
	"mail.example.com/":   `<title>Mail</title><p>Newsletter <button onclick="this.parentNode.replaceWith('Archived')">Archive</button>`,
}

// withExampleSites has the person's browser find example.com and its subdomains on this machine. It returns the shop, which is the demo's.
func (p *person) withExampleSites() *demo.Site {
	shop, err := demo.Serve()
	if err != nil {
		p.Fatal(err)
	}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if page, ok := examplePages[r.Host+r.URL.Path]; ok {
			_, _ = io.WriteString(w, "<!doctype html>"+page)
		} else {
			shop.ServeHTTP(w, r)
		}
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0) // Chromium drops the connections that it does not need
	server.StartTLS()
	p.Cleanup(server.Close)
	p.Cleanup(shop.Close)
	installed, _ := browser.Find("")
	p.env = append(p.env, "ERRAND_LISTEN=127.0.0.1:0", "ERRAND_EXECUTABLE_PATH="+(&person{TB: p, home: p.TempDir()}).write("chromium", fmt.Sprintf(
		"#!/bin/sh\nexec '%s' --disable-gpu --disable-quic --ignore-certificate-errors '--host-resolver-rules=MAP *example.com %s, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1' \"$@\"\n",
		installed, server.Listener.Addr())))
	return shop
}

var addingOatMilk = []rig.Turn{
	rig.Act("browser_type", `"target": "New item", "text": "oat milk"`), rig.Act("browser_click", `"target": "Add"`), rig.Act("done", `"answer": "Added."`),
}

// addItem is what those turns teach.
const addItem = `format: 1
name: add-item
sites: [example.com]
params: {new_item: {}}
effects: [send]
steps:
  - {tool: browser_navigate, args: {url: "https://shop.example.com/"}}
  - {tool: browser_type, target: {name: New item}, args: {text: "{{new_item}}"}}
  - {tool: browser_click, target: {name: Add}, effect: send, expect: {text: "{{new_item}}"}}
`

const readPrice = `format: 1
name: read-price
sites: [example.com]
params: {address: {type: url}}
steps:
  - {tool: browser_navigate, args: {url: "{{address}}"}}
  - {extract: {weight: Weight}, save: found}
outputs: {weight: "{{found.weight}}"}
`

func hasBought(t testing.TB, shop *demo.Site, items ...string) {
	t.Helper()
	if added := shop.Items()[3:]; !slices.Equal(added, items) {
		t.Errorf("the shop got %q, want %q", added, items)
	}
}
