package server

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"errand/internal/data/outfile"
	"errand/internal/engine"
	"errand/internal/rig"
	"errand/internal/service/jobs"
	"errand/internal/store"
)

var update = flag.Bool("update", false, "rewrite docs/openapi.json")

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const token = "a-token"

// running is a service in the test's own process.
type running struct {
	*Server
	url, home string
	script    *rig.Script
}

func serve(t testing.TB, database string, turns ...rig.Turn) running {
	ctx, stop := context.WithCancel(context.Background())
	home, listener := t.TempDir(), must(net.Listen("tcp", "127.0.0.1:0"))
	journal := must(store.Connect(ctx, home, database))
	script := &rig.Script{Turns: turns}
	options := engine.Options{Home: home, Browser: rig.BrowserOptions(t), Model: engine.ModelOptions{Name: "openai:script", URL: script.Serve(t)}}
	options.Browser.ProfileDir = filepath.Join(home, "profiles", "default")
	s := &Server{Token: token, Hosts: []string{"nas.invalid"}, SaveModel: func(ModelSettings) error { return nil }, Worker: &jobs.Worker{
		Queue: must(jobs.Open(ctx, journal)), Engines: jobs.NewEngines(journal, options, time.Minute), Role: jobs.Service, Log: func(text string) { t.Log(text) },
	}}
	var working sync.WaitGroup
	working.Go(func() { must(0, s.Run(ctx, func() { working.Go(func() { must(0, s.Serve(ctx, listener)) }) })) })
	t.Cleanup(func() {
		stop()
		working.Wait()
		s.Engines.Close()
		must(0, journal.Close())
	})
	return running{s, "http://" + listener.Addr().String(), home, script}
}

func (s running) keep(name, workflow string) {
	must(0, outfile.Write(filepath.Join(s.home, "workflows", name+".yaml"), []byte("format: 1\nname: "+name+"\n"+workflow)))
}

// send makes a request such as "POST /api/runs", with the token unless headers, given as names and values, replace it.
func (s running) send(line, body string, headers ...string) *http.Response {
	method, path, _ := strings.Cut(line, " ")
	request := must(http.NewRequest(method, s.url+path, strings.NewReader(body)))
	request.Header.Set("Authorization", "Bearer "+token)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	return must(http.DefaultClient.Do(request))
}

// ask returns the status and the body as one text.
func (s running) ask(line, body string, headers ...string) string {
	response := s.send(line, body, headers...)
	defer response.Body.Close()
	return fmt.Sprint(response.StatusCode, " ", string(must(io.ReadAll(response.Body))))
}

func TestStrangersAndOtherPagesAreRefused(t *testing.T) {
	t.Parallel()
	s := serve(t, "")
	for _, r := range s.routes() {
		for _, wrong := range []string{"", "Bearer", "Bearer " + token + "x"} {
			rig.Contains(t, s.ask(pathParameter.ReplaceAllString(r.pattern, "1"), "{}", "Authorization", wrong), "401 ", "errand service token")
		}
	}
	rig.Contains(t, s.ask("GET /healthz", "", "Authorization", ""), "200 ")
	rig.Contains(t, s.ask("GET /api/runs", "", "Host", "rebound.invalid"), "403 ", "--allowed-hosts")
	rig.Contains(t, s.ask("GET /api/runs", "", "Origin", "http://127.0.0.1:1"), "403 ")
	rig.Contains(t, s.ask("GET /api/runs", "", "Origin", "null"), "403 ")
	rig.Contains(t, s.ask("GET /api/runs", "", "Host", "nas.invalid:80", "Origin", "http://nas.invalid:80"), `200 {"runs":[]}`)
}

func TestBadRequestsChangeNothing(t *testing.T) {
	rig.EachDatabase(t, func(t *testing.T, database string) {
		s := serve(t, database)
		for _, c := range [][3]string{
			{"POST /api/runs", `{"task": "` + strings.Repeat("x", maxBody) + `"}`, "413 1 MB"},
			{"POST /api/runs", `{"task": "a"`, "400 JSON"},
			{"POST /api/runs", `{"tusk": "a"}`, "400 tusk"},
			{"POST /api/runs", `{"task": " "}`, "400 say what to do"},
			{"POST /api/runs", `{"task": "a", "allow": ["pay"]}`, "400 pay"},
			{"POST /api/runs", `{"workflow": "absent"}`, "400 no workflow absent"},
			{"POST /api/schedules", `{"job": {"task": "a"}, "when": {"cron": "x"}}`, "400 cron line"},
			{"POST /api/batches", `{"workflow": "a"}`, "400 rows"},
			{"GET /api/runs?limit=-1", "", "400 limit"},
			{"GET /api/runs?status=%27%00", "", "200 []"},
			{"GET /api/runs/7", "", "404 no such run"},
			{"GET /api/runs/x/events", "", "404 no such run"},
			{"POST /api/runs/7/cancel", "", "404 no such run"},
			{"GET /api/runs/1/pictures/..%2f..%2ferrand.db", "", "40 error"},
			{"GET /api/workflows/..%2ferrand", "", "400 cannot name"},
			{"GET /api/files/1", "", "404 no such file"},
			{"POST /api/approvals/1", `{"choice": "once"}`, "409 not open"},
			{"GET /api/events?topics=weather", "", "400 topics"},
			{"PUT /api/settings/model", `{"model": "openai:x"}`, "400 address"},
			{"PATCH /api/runs", "", "404 openapi"},
		} {
			status, words, _ := strings.Cut(c[2], " ")
			if got := s.ask(c[0], c[1]); !strings.HasPrefix(got, status) || !strings.Contains(got, words) {
				t.Errorf("%s: got %s, want %s", c[0], got, c[2])
			}
		}
		rig.Contains(t, s.ask("GET /api/runs", "")+s.ask("GET /api/schedules", ""), `"runs":[]`, `"schedules":[]`)
	})
}

func TestEventsTellOfARunAndItsFile(t *testing.T) {
	rig.EachDatabase(t, func(t *testing.T, database string) {
		s, site := serve(t, database), rig.NewSite(t, map[string]string{"/": "<table><tr><th>Name<th>Qty<tr><td>=茶<td>1<tr><td>Oats<td>2</table>"})
		lists := s.send("GET /api/events", "")
		defer lists.Body.Close()
		s.keep("list", "sites: ['"+site.URL+"']\nsteps:\n  - {tool: browser_navigate, args: {url: '"+site.URL+"'}}\n  - {tool: browser_extract}\n")
		rig.Contains(t, s.ask("POST /api/runs", `{"workflow": "list"}`), `{"run":1}`)
		rig.Contains(t, s.ask("GET /api/runs/1/events", ""), "event: step\ndata: {\"kind\":\"tool\",\"name\":\"browser_extract\"", "event: end", `"verified":true`)
		rig.Contains(t, s.ask(fmt.Sprintf("GET /api/files/%d/export?format=csv", must(s.Store.FilesOf(t.Context(), 1))[0].ID), ""), "'=茶,1")
		defer time.AfterFunc(time.Minute, func() { _ = lists.Body.Close() }).Stop()
		for heard, chunk := "", make([]byte, 4096); !strings.Contains(heard, `"status":"done"`) || !strings.Contains(heard, `"name":"list"`) || !strings.Contains(heard, `"name":"rows.csv"`); {
			heard += string(chunk[:must(lists.Body.Read(chunk))])
		}
	})
}

func TestRunsOnOneSiteTakeTurns(t *testing.T) {
	t.Parallel()
	s, site := serve(t, ""), rig.NewSite(t, map[string]string{"/{page}": `<script>report(location.search)</script>`})
	s.keep("two", "sites: ['"+site.URL+"']\nparams: {n: {}}\nsteps:\n"+strings.Repeat("  - {tool: browser_navigate, args: {url: '"+site.URL+"/a?{{n}}'}}\n", 3))
	for _, n := range "12" {
		s.ask("POST /api/runs", `{"workflow": "two", "params": {"n": "`+string(n)+`"}}`)
	}
	rig.Contains(t, s.ask("GET /api/runs/1/events", "")+s.ask("GET /api/runs/2/events", ""), `"pictures":["3.jpg"]`)
	if got := strings.Join(site.Reports(), ""); got != "?1?1?1?2?2?2" && got != "?2?2?2?1?1?1" {
		t.Error(got)
	}
}

func TestWorkWakesAQueueThatRests(t *testing.T) {
	t.Parallel()
	s := serve(t, "")
	s.keep("nothing", "sites: [example.invalid]\nsteps: [{tool: browser_navigate, args: {url: 'about:blank'}}]\n")
	led := func() (led bool) {
		must(0, s.Store.Atomically(t.Context(), func(tx *store.Store) error {
			return tx.Tx().QueryRow(`SELECT COUNT(*) > 0 FROM river_leader`).Scan(&led)
		}))
		return led
	}
	for _, run := range []string{"1", "2"} {
		rig.Eventually(t, "River to rest", func() bool { return !led() })
		s.ask("POST /api/runs", `{"workflow": "nothing"}`)
		rig.Contains(t, s.ask("GET /api/runs/"+run+"/events", ""), `"status":"done"`)
		rig.Eventually(t, "River to run", led)
	}
}

func TestAKeyIsNeitherShownNorSentToAnotherServer(t *testing.T) {
	t.Parallel()
	s := serve(t, "")
	rig.Contains(t, s.ask("PUT /api/settings/model", `{"model": "openai:a", "url": "https://a.invalid", "key": "hunter2"}`), `"has_key":true`, "!hunter2")
	rig.Contains(t, s.ask("PUT /api/settings/model", `{"model": "openai:b", "url": "https://a.invalid"}`), `"has_key":true`)
	rig.Contains(t, s.ask("PUT /api/settings/model", `{"model": "openai:b", "url": "https://b.invalid"}`), "200 ", "!has_key")
}

func TestThePublishedDescriptionIsCurrent(t *testing.T) {
	const path = "../../../docs/openapi.json"
	current := append(must(json.MarshalIndent(must(OpenAPI()), "", " ")), '\n')
	if *update {
		must(0, os.WriteFile(path, current, 0o644))
	}
	if published, err := os.ReadFile(path); string(published) != string(current) {
		t.Error(errors.Join(errors.New("run: go test ./internal/door/server -run Published -update"), err))
	}
}
