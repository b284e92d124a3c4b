package site_test

import (
	"path"
	"slices"
	"strings"
	"testing"

	"errand/internal/guard/site"
)

func TestSitesThatATaskNames(t *testing.T) {
	for words, want := range map[string]string{
		"Compare shop.example.co.uk with https://www.example.com/a?b=c.d.": "example.co.uk example.com",
		"Mail bob@example.org the file notes.txt, version 1.2":             "",
		"打开https://mail.example.cn看看，再去example.com比价":                      "example.cn example.com",
		"See localhost:3000 and (10.0.0.7:81)":                             "localhost:3000 10.0.0.7:81",
		"Open ann.github.io":                                               "ann.github.io",
		"Open http://例子.中国/":                                               "xn--fsqu00a.xn--fiqs8s",
	} {
		if got := strings.Join(site.Named(words), " "); got != want {
			t.Errorf("%s: got %q, want %q", words, got, want)
		}
	}
}

func TestOriginPatterns(t *testing.T) {
	origins, err := site.ParseOrigins("https://a.example; *.b.example, 例子.example", "ads.b.example")
	if err != nil {
		t.Fatal(err)
	}
	for address, want := range map[string]bool{
		"https://a.example/100%": true, "https://a.example:443/": true, "http://x.b.example:81/": true, "http://xn--fsqu00a.example/": true,
		"http://a.example/": false, "https://a.example.evil.example/": false, "https://a.example@evil.example/": false, `https://evil.example\@a.example/`: false,
		"https://notb.example/": false, "https://ads.b.example./": false, "https://x.a.example/": false,
	} {
		if (origins.Check(address) == nil) != want {
			t.Errorf("%s: want %t", address, want)
		}
	}
	if !origins.PermitsSocket("a.example:443") || origins.PermitsSocket("a.example:80") || origins.PermitsSocket("ads.b.example:443") {
		t.Error("a socket goes by its host and port")
	}
	if _, err := site.ParseOrigins("https://a.example/path", ""); err == nil {
		t.Error("a path is no origin")
	}
}

func TestASiteTakesInItsSubdomainsAndABanBothSchemes(t *testing.T) {
	sites, _ := site.ParseSites("https://mail.example.com/inbox")
	if !sites.Has("https://eu.mail.example.com") || sites.Has("https://example.com") || sites.Has("http://mail.example.com") || !sites.Hosts().Has("http://mail.example.com:8080") {
		t.Errorf("%+v", sites)
	}
}

// This is a test of the check alone: nothing is connected to.
func TestLinkLocalAndMetadataAddressesAreRefused(t *testing.T) {
	canonical := []string{"169.254.169.254", "169.254.0.1:8080", "[fe80::1]", "[fd00:ec2::254]", "[::ffff:a9fe:a9fe]", "[64:ff9b::a9fe:a9fe]", "100.100.100.200", "metadata.google.internal", "a:b@metadata"}
	for _, host := range slices.Concat(canonical, []string{"2852039166", "0xa9fea9fe", "0251.0376.0251.0376", "169.254.43518", "169.254.169.254.", "METADATA.google.internal.", "１６９.２５４.１.１"}) {
		if (site.Origins{}).Check("http://"+host+"/latest") == nil {
			t.Errorf("%s is let through", host)
		}
	}
	for _, host := range canonical { // the browser must stop a request for the check to see it
		if !slices.ContainsFunc(site.Candidates(), func(glob string) bool {
			escape := strings.NewReplacer("/", "|", "[", "(")
			matches, _ := path.Match(escape.Replace(glob), escape.Replace("http://"+host+"/latest"))
			return matches
		}) {
			t.Errorf("no suspect matches %s", host)
		}
	}
	for _, host := range []string{"127.0.0.1", "192.168.1.1", "169.255.0.1", "[::1]", "169.254.example.com", "metadata.example.com"} {
		if err := site.Refusal("http://" + host); err != nil {
			t.Error(err)
		}
	}
}
