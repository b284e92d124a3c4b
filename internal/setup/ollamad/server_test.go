package ollamad

import "testing"

func TestTheFormsOfOllamaHost(t *testing.T) {
	for host, want := range map[string]string{
		"0.0.0.0": "http://127.0.0.1:11434", "[::]:9000": "http://[::1]:9000",
		"box.example": "http://box.example:11434", "https://box.example/ollama/": "https://box.example:443/ollama",
	} {
		t.Setenv("OLLAMA_HOST", host)
		if server, err := Connect(t.Context(), "", ""); err != nil || server.URL != want {
			t.Errorf("%s: got %+v, %v", host, server, err)
		}
	}
}
