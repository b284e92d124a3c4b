// Command benchmark teaches everyday chores to errand on real applications, and replays each with other values.
// docs/benchmarks.md has the method and the figures.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
)

var apps = []*app{pocketbase, tiddlywiki, roundup, wagtail}

// leastRight is the share of replays that must be right.
const leastRight = 0.95

type options struct {
	errand, cache string
	only          *regexp.Regexp
	replays       int
	verbose       bool
}

func main() {
	log.SetFlags(0)
	cache, _ := os.UserCacheDir() // without one, the applications are installed in the current folder
	o := options{only: regexp.MustCompile("")}
	flag.StringVar(&o.errand, "errand", "bin/errand", "the `program` to measure")
	flag.StringVar(&o.cache, "cache", filepath.Join(cache, "errand-apps"), "the `folder` in which the applications are installed")
	flag.TextVar(o.only, "only", o.only, "a `pattern` for the chores to run, which are named APPLICATION/WAY/CHORE")
	flag.IntVar(&o.replays, "replays", 3, "the most replays of each chore")
	flag.DurationVar(&lookTime, "look", lookTime, "how long the recorded person pauses after each gesture; more for a busy computer")
	flag.BoolVar(&o.verbose, "v", false, "print the lessons, the workflows and the replays")
	flag.Parse()
	if err := run(o); err != nil {
		log.Fatal(err)
	}
}

func run(o options) (err error) {
	if o.errand, err = filepath.Abs(o.errand); err != nil {
		return err
	}
	if o.cache, err = filepath.Abs(o.cache); err != nil {
		return err
	}
	counts := map[verdict]int{}
	for _, a := range apps {
		for _, c := range a.chores {
			name := a.name + "/" + c.way() + "/" + c.name
			if !o.only.MatchString(name) {
				continue
			}
			results, err := c.try(o, a)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			for _, r := range results {
				counts[r.verdict]++
				fmt.Printf("%-8s %s %s\n", r.verdict, name, r.why)
			}
		}
	}
	all := counts[right] + counts[stopped] + counts[wrong]
	fmt.Printf("%d replays: %d right, %d stopped, %d wrong\n", all, counts[right], counts[stopped], counts[wrong])
	switch {
	case all == 0:
		return errors.New("no chore has such a name")
	case counts[wrong] > 0, float64(counts[right]) < leastRight*float64(all):
		return fmt.Errorf("none may be wrong, and %.0f%% must be right", 100*leastRight)
	}
	return nil
}
