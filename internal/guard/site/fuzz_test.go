package site_test

import (
	"testing"

	"errand/internal/guard/site"
	"errand/internal/rig/draw"
)

func FuzzOnlyTheHostDecidesTheSite(f *testing.F) {
	trusted, err := site.ParseSites("example.com")
	if err != nil {
		f.Fatal(err)
	}
	draw.Check(f, 300, func(t *testing.T, s *draw.Source) {
		host := draw.Pick(s, "example.com", "a.EXAMPLE.com.", "example.org", "example.com.example.org", "notexample.com")
		wanted := map[string]string{"a.EXAMPLE.com.": "example.com", "example.com.example.org": "example.org"}[host]
		if wanted == "" {
			wanted = host
		}
		address := draw.Pick(s, "https://", "HTTP://") + draw.Pick(s, "", "example.com@", "a:b@example.com@", "%zz@") + host + draw.Pick(s, "", ":8443") +
			draw.Pick(s, "/", `\`, "?", "#") + s.Bytes("@example.com", ".example.com", "://", "%")
		if got := site.Of(address); got != wanted || trusted.Has(address) != (wanted == "example.com") {
			t.Fatalf("%q is of %q, and trusted: %v", address, got, trusted.Has(address))
		}
	})
}
