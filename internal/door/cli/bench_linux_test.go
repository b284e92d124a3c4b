package cli_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"errand/internal/rig"
	"errand/internal/service"
	"errand/internal/service/jobs"
)

// BenchmarkKills has each of 1,000 pages read and its form sent, while workers are killed twenty times.
func BenchmarkKills(b *testing.B) {
	const pages, kills = 1000, 20
	for name, count := range map[string]int{"SQLite": 1, "PostgreSQL": 3} {
		b.Run(name, func(b *testing.B) {
			var server *rig.Postgres
			database := ""
			if count > 1 {
				server = rig.NewPostgres(b)
				database = server.URL
			}
			p, s := personOn(b, database), newShop(b)
			urls := s.stock(p, pages)
			machines, workers := []*person{p, personOn(b, database), personOn(b, database)}[:count], make([]*process, count)
			start := func(i int) {
				if server == nil {
					workers[i], _ = p.serve()
				} else {
					workers[i] = machines[i].background("worker", "--contexts", "2")
				}
			}
			for i := range workers {
				start(i)
			}
			p.run(0, "batch", "run", "ask", urls, "--allow", "send", "--per-site", "8", "--detach")
			for kill := range kills {
				for _, ordered := s.seen(); len(ordered) < (kill+1)*pages/(kills+2); _, ordered = s.seen() {
					time.Sleep(10 * time.Millisecond)
				}
				time.Sleep(rand.N(500 * time.Millisecond))
				workers[kill%count].kill()
				if start(kill % count); server != nil && kill == kills/2 {
					server.Stop()
					time.Sleep(3 * time.Second)
					server.Start()
				}
			}
			rig.Eventually(b, "most rows", func() bool { _, ordered := s.seen(); return len(ordered) > pages*19/20 })
			for slices.ContainsFunc(p.merged("1"), func(row map[string]string) bool { return row["status"] == "waiting" || row["status"] == "running" }) {
				time.Sleep(2 * time.Second)
			}
			judgeKills(b, p.merged("1"), s, pages)
		})
	}
}

func judgeKills(b *testing.B, rows []map[string]string, s *shop, pages int) {
	_, ordered := s.seen()
	times, counts := map[string]int{}, map[string]float64{"done": 0, "needs_human": 0}
	for _, item := range ordered {
		times[item]++
	}
	for i, row := range rows {
		item, done := fmt.Sprint(i+1), row["status"] == "done"
		if counts[row["status"]]++; row["row"] != item || times[item] > 1 || done && (times[item] != 1 || row["code"] != "'=C"+item) || !done && row["status"] != "needs_human" {
			b.Errorf("sent %d times: %v", times[item], row)
		} else if !done {
			counts["of-those-sent"] += float64(times[item])
		}
	}
	if len(rows) != pages {
		b.Errorf("%d rows", len(rows))
	}
	for name, count := range counts {
		b.ReportMetric(count, name)
	}
}

// megabytes reads a line of a process's memory, such as Rss, or Pss, which shares out what processes have in common.
func megabytes(pid int, line string) (size float64) {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid))
	_, rest, _ := strings.Cut(string(text), "\n"+line+":")
	_, _ = fmt.Sscan(rest, &size)
	return size * 1024 / 1e6
}

// busy is a process's time on the CPU so far.
func busy(pid int) time.Duration {
	var user, system time.Duration
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	_, _ = fmt.Sscan(strings.Join(strings.Fields(string(text))[13:15], " "), &user, &system)
	return (user + system) * 10 * time.Millisecond
}

// built has the person use bin/errand, since the test's own program is larger.
func (p *person) built() *person {
	p.program, _ = os.Getwd()
	p.program += "/../../../bin/errand"
	return p
}

// BenchmarkContexts holds ten rows open at once: in one worker, and in ten.
func BenchmarkContexts(b *testing.B) {
	memory := func(browsers int) (total float64) {
		b.Run(fmt.Sprint(browsers, "-browsers"), func(b *testing.B) {
			s := newShop(b)
			var people []*person
			for range browsers {
				p, rows := personOn(b, "").built(), fmt.Sprint(10/browsers)
				people = append(people, p)
				p.background("batch", "run", "ask", s.stock(p, 10/browsers), "--contexts", rows, "--per-site", rows) // each stops at its question
				rig.Eventually(b, "the pages", func() bool { return strings.Count(p.run(0, "approvals", "list"), "wants to") == 10/browsers })
			}
			time.Sleep(5 * time.Second)
			for _, p := range people {
				for pid, command := range p.processes() {
					if strings.Contains(command, "chrom") {
						total += megabytes(pid, "Pss")
					}
				}
			}
			b.ReportMetric(total, "MB")
		})
		return total
	}
	b.Logf("ten contexts ÷ ten browsers: %.2f", memory(1)/memory(10))
}

// BenchmarkService measures it at rest, and over 5,000 runs in one browser.
func BenchmarkService(b *testing.B) {
	p, s := personOn(b, "").built(), newShop(b)
	s.stock(p, 0)
	p.run(0, "schedule", "add", "read", "--set", "url="+s.URL+"/item/1", "--every", "7d")
	_, address := p.serve("--idle", "5s")
	rest := func(name string) {
		time.Sleep(10 * time.Second)
		before := busy(address.PID)
		time.Sleep(time.Minute)
		b.ReportMetric(100*(busy(address.PID)-before).Minutes(), name+"-%core")
		b.ReportMetric(megabytes(address.PID, "Rss"), name+"-MB")
	}
	rest("idle")
	for thousand := 1; thousand <= 5; thousand++ {
		runBatch(b, address, s, 1000)
		chromium := -megabytes(address.PID, "Pss")
		for pid := range p.processes() {
			chromium += megabytes(pid, "Pss")
		}
		b.Logf("after %d,000 runs: %.0f MB, and Chromium %.0f MB", thousand, megabytes(address.PID, "Rss"), chromium)
	}
	rest("idle-after")
}

func runBatch(b *testing.B, address service.Address, s *shop, pages int) {
	var rows []map[string]string
	for i := range pages {
		rows = append(rows, map[string]string{"url": fmt.Sprint(s.URL, "/item/", i)})
	}
	var progress jobs.Progress
	if err := address.Call(b.Context(), http.MethodPost, "/api/batches", map[string]any{"workflow": "read", "per_site": 4, "rows": rows}, &progress); err != nil {
		b.Fatal(err)
	}
	for ; progress.Ended < pages; progress = fetch[jobs.Progress](b, address, fmt.Sprint("batches/", progress.ID)) {
		time.Sleep(time.Second)
	}
	if progress.Rows["done"] != pages {
		b.Fatal(progress.Rows)
	}
}
