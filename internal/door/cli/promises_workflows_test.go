package cli_test

import (
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"errand/internal/browser"
	"errand/internal/rig"
)

// withStandInSites serves the pages under promises/sites, each at /NAME on example.com and its subdomains.
func (p *person) withStandInSites() *rig.Site {
	pages := map[string]string{}
	paths, _ := filepath.Glob(filepath.Join(promises, "sites", "*.html"))
	for _, path := range paths {
		page, err := os.ReadFile(path)
		if err != nil {
			p.Fatal(err)
		}
		pages["/"+strings.TrimSuffix(filepath.Base(path), ".html")] = string(page)
	}
	site := rig.NewSite(p, pages)
	server := httptest.NewUnstartedServer(site)
	server.Config.ErrorLog = log.New(io.Discard, "", 0) // Chromium drops the connections that it does not need
	server.StartTLS()
	p.Cleanup(server.Close)

	const launcher = `#!/bin/sh
exec '%s' --disable-background-networking --disable-gpu --disable-quic --ignore-certificate-errors \
	'--host-resolver-rules=MAP *example.com %s, MAP * ~NOTFOUND' "$@"
`
	installed, _ := browser.Find("")
	elsewhere := &person{TB: p, home: p.TempDir()}
	p.env = append(p.env, "ERRAND_EXECUTABLE_PATH="+elsewhere.write("chromium", fmt.Sprintf(launcher, installed, server.Listener.Addr())))
	return site
}

func TestPromisedWorkflowsOpen(t *testing.T) {
	t.Parallel()
	shipped, _ := filepath.Glob(filepath.Join(promises, "*", "workflows", "*.yaml"))
	inHomes, _ := filepath.Glob(filepath.Join(keptHomes, "*", "home", "workflows", "*.yaml"))
	if len(shipped) == 0 || len(inHomes) == 0 {
		t.Fatal("found no workflows")
	}
	command := []string{"workflow", "check"}
	for _, path := range slices.Concat(shipped, inHomes) {
		absolute, _ := filepath.Abs(path)
		command = append(command, absolute)
	}
	newPerson(t).run(0, command...)
}

// The workflows that sign in or open a page are called by the others.
func TestPromisedWorkflowsReplay(t *testing.T) {
	t.Parallel()
	mail := []string{"mail=https://mail.example.com/webmail", "user=mei"}
	wiki := []string{"wiki=https://wiki.example.com/wiki", "user=mei", "id=rooms"}
	for name, c := range map[string]struct {
		values  []string
		prints  string
		reports []string
	}{
		"approve-order": {[]string{"number=PO-1042"}, "Approved 120", []string{"approved PO-1042"}},
		"close-tickets": {[]string{"owner=Bo"}, `the site accepted it`, []string{"closed 2: Closing Printer", "closed 4: Closing 打印机"}},
		"roundcube-archive": {
			append([]string{"sender=Newsletter", "words=Monthly"}, mail...), "2 done", []string{"archived 0", "archived 3"},
		},
		"roundcube-mark-read": {mail, "2 done", []string{"read 1", "read 3"}},
		"roundcube-reply": {
			append([]string{"sender=Support", "text=Thank you."}, mail...), "1 done", []string{"replied 1: Thank you. Text of message 1"},
		},
		"roundcube-add-contact": {
			append([]string{"first_name=Na", "last_name=Li", "email=na@example.com"}, mail...), `the site accepted it`,
			[]string{"contact Na,Li,na@example.com,"},
		},
		"dokuwiki-replace": {append([]string{"old=Monday", "new=Friday"}, wiki...), `the site accepted it`, []string{"saved We meet on Friday."}},
		"dokuwiki-table":   {wiki, `"rows":3`, nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newPerson(t)
			site := p.withStandInSites()
			if err := os.CopyFS(filepath.Join(p.home, "workflows"), os.DirFS(filepath.Join(promises, "0.1.0", "workflows"))); err != nil {
				t.Fatal(err)
			}
			p.env = append(p.env, "ERRAND_SECRET_MAIL_PASSWORD=open-sesame", "ERRAND_SECRET_WIKI_PASSWORD=open-sesame")
			command := []string{"workflow", "run", name, "--isolated", "--allow", "send", "--repair", "none", "--json"}
			for _, value := range c.values {
				command = append(command, "--set", value)
			}
			rig.Contains(t, p.run(0, command...), c.prints, `"model_calls":0`)
			if got := slices.Sorted(slices.Values(site.Reports())); !slices.Equal(got, c.reports) {
				t.Errorf("the site saw %q, want %q", got, c.reports)
			}
		})
	}
}
