package skills_test

import (
	"crypto/md5" //nolint:gosec // Digest is defined with it
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"errand/internal/guard/secret"
	"errand/internal/rig"
)

const staffPassword = "Plover@7/quince"

// lock puts /basic and /digest behind HTTP authentication, and counts the requests with a wrong password.
func lock(site *rig.Site) (wrong *atomic.Int32) {
	wrong = &atomic.Int32{}
	behind := func(path, challenge string, knows func(*http.Request) bool) {
		site.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			if knows(r) {
				fmt.Fprint(w, "Inside")
				return
			}
			if r.Header.Get("Authorization") != "" {
				wrong.Add(1)
			}
			w.Header().Set("WWW-Authenticate", challenge)
			http.Error(w, "Locked", http.StatusUnauthorized)
		})
	}
	behind("/basic/", `Basic realm="Staff"`, func(r *http.Request) bool {
		user, password, _ := r.BasicAuth()
		return user == "noor" && password == staffPassword
	})
	behind("/digest/", `Digest realm="Staff", nonce="n"`, func(r *http.Request) bool {
		hash := func(text string) string { return fmt.Sprintf("%x", md5.Sum([]byte(text))) } //nolint:gosec // as above
		want := hash(hash("noor:Staff:"+staffPassword) + ":n:" + hash("GET:"+r.URL.Path))
		return regexp.MustCompile(`response="` + want).MatchString(r.Header.Get("Authorization"))
	})
	return wrong
}

func TestHTTPAuthentication(t *testing.T) {
	withSecrets := func(t *testing.T, password string) (*user, *rig.Site, *atomic.Int32) {
		site := rig.NewSite(t, nil)
		return newUser(t, setting{Secrets: secret.NewVault(
			secret.Secret{Name: "STAFF_USER", Value: "noor"},
			secret.Secret{Name: "STAFF_PASSWORD", Value: password, Sites: site.URL},
		)}, ""), site, lock(site)
	}
	t.Run("from the site's own secrets", func(t *testing.T) {
		u, site, wrong := withSecrets(t, staffPassword)
		u.sees(u.do("navigate", args{"url": site.URL + "/basic/"}), "Inside")
		u.sees(u.do("navigate", args{"url": site.URL + "/digest/"}), "Inside")
		result, err := u.try("navigate", args{"url": site.Other + "/basic/"})
		if u.sees(fmt.Sprint(result.Text, err), "errand secret set", "!Inside"); wrong.Load() > 0 {
			t.Error("something else was sent")
		}
	})
	t.Run("a wrong password is tried once", func(t *testing.T) {
		u, site, wrong := withSecrets(t, "not-this-1")
		for range 2 {
			_, err := u.try("navigate", args{"url": site.URL + "/basic/"})
			u.sees(fmt.Sprint(err), `did not take the password of the user "noor"`)
		}
		if wrong.Load() != 1 {
			t.Errorf("it was tried %d times", wrong.Load())
		}
	})
	t.Run("from the address", func(t *testing.T) {
		u := newUser(t, setting{}, "")
		lock(u.site)
		address := strings.Replace(u.site.URL, "//", "//noor:Plover@7%2Fquince@", 1)
		u.sees(u.do("navigate", args{"url": address + "/basic/"}), "Inside", "!Plover")
	})
}
