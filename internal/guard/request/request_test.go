package request_test

import (
	"strings"
	"testing"

	"errand/internal/guard/request"
)

// parse takes "METHOD PATH BODY". A body that is no JSON is a form's.
func parse(line string) *request.Request {
	parts := append(strings.SplitN(line, " ", 3), "")
	return request.Parse(parts[0], "https://app.example"+parts[1], "application/x-www-form-urlencoded", parts[2])
}

func TestWhatARequestSaysOfItself(t *testing.T) {
	for line, want := range map[string]string{
		`POST /graphql {"query": "{ orders { id } }"}`:                                 "reads",
		`POST /graphql {"query": "query Q($m: String = \"mutation {\") { mutation }"}`: "reads",
		`POST /graphql [{"query": "{ a }"}, {"query": "mutation { b }"}]`:              "writes",
		`POST /graphql {"query": "fragment F on T { a } mutation { b { ...F } }"}`:     "writes",
		`POST /graphql {"query": "mutation { gone: deleteUser(id: 4) { id } }"}`:       "deletes",
		`POST /graphql {"operationName": "GetOrders", "extensions": {"v": 1}}`:         "reads",
		`GET /graphql?query=mutation%7Bstart%7D`:                                       "writes",
		`POST /sql {"query": "DROP TABLE people"}`:                                     "",
		`POST /people/search {"name": "Ann"}`:                                          "reads",
		`POST /searches/save {"name": "Ann"}`:                                          "writes",
		`POST /search?do=save name=Ann`:                                                "writes",
		`POST /rpc {"jsonrpc": "2.0", "method": "getPost"}`:                            "reads",
		`POST /rpc {"jsonrpc": "2.0", "method": "findAndModify"}`:                      "writes",
		`POST /payments {"method": "find"}`:                                            "",
		`POST /notes/4 _method=delete`:                                                 "deletes",
		`POST /notes/delete/4`:                                                         "deletes",
		`POST /wiki do%5Bpreview%5D=&text=x`:                                           "reads",
		`PUT /people/search {}`:                                                        "writes",
		`MESSAGE /live 2`:                                                              "reads",
		`MESSAGE /search 42["update",{"van": 3}]`:                                      "writes",
		`MESSAGE /search {"van": 3}`:                                                   "",
	} {
		r, got := parse(line), ""
		switch {
		case r.Deletes():
			got = "deletes"
		case r.Writes():
			got = "writes"
		case r.Reads():
			got = "reads"
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}

func TestKindsLikenessesAndIdentities(t *testing.T) {
	const first = `POST /bins/12/rpc {"action": "tally", "shelf": "top", "n": 1, "at": 1767139200000, "csrf": "a"}`
	for change, want := range map[[2]string][3]bool{
		{`"a"`, `"b"`}:         {true, true, true},
		{`200000`, `299999`}:   {true, true, true},
		{`/12/`, `/13/`}:       {true, true, false},
		{`"top"`, `"low"`}:     {true, false, false},
		{`"tally"`, `"scrap"`}: {false, false, false},
		{`"n"`, `"m"`}:         {false, false, false},
	} {
		a, b := parse(first), parse(strings.Replace(first, change[0], change[1], 1))
		if got := [3]bool{a.Kind() == b.Kind(), a.Likeness() == b.Likeness(), a.Identity() == b.Identity()}; got != want {
			t.Errorf("%v: got %v, want %v", change, got, want)
		}
	}
}

func TestAnErrorInAnAnswer(t *testing.T) {
	sent := parse(`POST /jobs {"status": "failed"}`)
	for body, reason := range map[string]string{
		`{"ok": true, "error": null, "errors": []}`:                        "",
		`{"status": "failed"}`:                                             "",
		`{"id": 4, "valid": false, "last": {"error": "timeout"}}`:          "",
		`{"code": 0, "msg": "保存成功"}`:                                       "",
		`{"message": "Saved. You must now sign in again."}`:                "",
		`{"ok": false, "reason": "Closed"}`:                                "Closed",
		`{"errcode": 40013, "errmsg": "无效"}`:                               "无效",
		`{"status": "error", "message": "Full"}`:                           "Full",
		`{"message": "The seat could not be reserved"}`:                    "The seat could not be reserved",
		`{"jsonrpc": "2.0", "id": 1, "error": {"message": "Locked"}}`:      "Locked",
		`{"data": null, "errors": [{"message": "No access", "path": []}]}`: "No access",
		`Error: no such bin`:                                               "Error: no such bin",
	} {
		answer := sent.Answer(body)
		if answer.Fails() != (reason != "") || reason != "" && answer.Reason() != reason {
			t.Errorf("%s: fails %t with %q, want %q", body, answer.Fails(), answer.Reason(), reason)
		}
	}
}
