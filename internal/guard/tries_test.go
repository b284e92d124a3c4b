package guard

import (
	"strings"
	"testing"
)

func TestWhichAddressesMayBeAListsOtherPages(t *testing.T) {
	for pair, want := range map[string]bool{
		"/news /news?seite=2":                  true,
		"/news /news?seite=2&sort=name":        true,
		"/news /news?2":                        true,
		"/news?after=a1 /news?after=b7":        true,
		"/news /news/page/2/":                  true,
		"/news/index.html /news/index_1.html":  true,
		"/2030/news/p4 /2030/news/p5":          true,
		"/app#/news /app#/news?p=2":            true,
		"/news /news?c=qZx":                    true,
		"/news /news?first[20]=&show=both":     true,
		"/news /news?state=on_hold":            false,
		"/news /news?state=closed":             false,
		"/news /news?do=readall&hash=9c1e":     false,
		"/ /messages/readall?hash=9c1e":        false,
		"/ /section/5":                         false,
		"/news/p4 /news/p3":                    false,
		"/news /sport/2":                       false,
		"/news /news#top":                      false,
		"/news .elsewhere.example/news?page=2": false,
	} {
		from, to, _ := strings.Cut(pair, " ")
		if got := MayBeOtherPage("https://shop.example"+from, "https://shop.example"+to); got != want {
			t.Errorf("%s gives %t", pair, got)
		}
	}
}
