package request_test

import (
	"testing"

	"errand/internal/guard/request"
)

func FuzzParse(f *testing.F) {
	f.Add("https://a.example/v1/12/x.json?do[a]=1", "application/json", `{"query": "mutation { a: b }", "v": "[1]"}`)
	f.Add("ws://a/", "multipart/form-data; boundary=b", "--b\r\nContent-Disposition: form-data; name=a\r\n\r\n1\r\n--b--")
	f.Fuzz(func(t *testing.T, address, contentType, body string) {
		r := request.Parse("POST", address, contentType, body)
		if r.Writes() && (r.Reads() || r.MayLook() || r.OnlyChoosesRows() || r.SignsIn()) {
			t.Errorf("%s both writes and reads", r.Kind())
		}
		r.Answer(body).Fails()
	})
}
