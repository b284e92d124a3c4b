package rig

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
)

// RosterRequest names a member of a Roster of whom there are two, so a plan has to ask which is meant.
const RosterRequest = "Remove Ada Moss."

// RosterAdvice is a Script's plan for RosterRequest.
func RosterAdvice() map[string]string {
	return map[string]string{
		"Label:": "delete", "How many": "one",
		"Request:": `{"steps": [{"action": "delete", "item": "member", "match": ["Ada Moss"]}]}`,
	}
}

// Roster serves a list of members at /members, one of whose towns looks like markup. It reports the number of each that is deleted.
func Roster(t testing.TB) *Site {
	site := NewSite(t, map[string]string{"/about": "<h1>About</h1>", "/news": "<h1>News</h1>", "/help": "<h1>Help</h1>"})
	members := []string{"Bo Lind<td>York", "Ada Moss<td>Hull", "Cy Hart<td>Bath", "Ada Moss<td>&lt;b&gt;Ely&lt;/b&gt;", "Di Ng<td>Wells", "Ed Roy<td>Leeds", "Flo Tan<td>Derby"}
	var deleted sync.Map
	site.HandleFunc("POST /members/{id}", func(w http.ResponseWriter, r *http.Request) {
		deleted.Store(r.PathValue("id"), true)
		site.mu.Lock()
		defer site.mu.Unlock()
		site.reports = append(site.reports, r.PathValue("id"))
		http.Redirect(w, r, "/members", http.StatusSeeOther)
	})
	site.HandleFunc("GET /members", func(w http.ResponseWriter, _ *http.Request) {
		var rows strings.Builder
		for i, member := range members {
			if _, isGone := deleted.Load(fmt.Sprint(i)); !isGone {
				fmt.Fprintf(&rows, `<tr><td>%s<td><form method=post action=/members/%d><button>Delete</button></form>`, member, i)
			}
		}
		fmt.Fprintf(w, `<!doctype html><title>Members</title>
			<nav><a href=/members>Members</a> <a href=/news>News</a> <a href=/about>About</a> <a href=/help>Help</a></nav>
			<h1>Members</h1><table><tr><th>Name<th>Town<th>%s</table>`, &rows)
	})
	return site
}
