package hub

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestPagedListings(t *testing.T) {
	pages := 0
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		cursor := r.URL.Query().Get("cursor")
		if pages++; strings.Contains(r.URL.Path, "limited") || pages > 10 {
			w.WriteHeader(http.StatusTooManyRequests)
			return
		} else if cursor == "" || strings.Contains(r.URL.Path, "looping") {
			w.Header().Set("Link", `<https://hub.invalid/tree?cursor=second>; rel="next"`)
		}
		fmt.Fprintf(w, `[{"type":"file","path":%q}, {"type":"directory","path":"onnx"}]`, cmp.Or(cursor, "first"))
	}))
	defer server.Close()
	client := Client{Endpoint: server.URL}
	if files, err := client.List(t.Context(), "maker/long"); err != nil || len(files) != 2 || files[1].Path != "second" {
		t.Errorf("got %v, %v", files, err)
	}
	if _, err := client.List(t.Context(), "maker/looping"); !strings.Contains(fmt.Sprint(err), "the same page") {
		t.Errorf("got %v", err)
	}
	if _, err := client.List(t.Context(), "maker/limited"); !errors.Is(err, ErrRefused) || !strings.Contains(err.Error(), "wait") {
		t.Errorf("got %v", err)
	}
}
