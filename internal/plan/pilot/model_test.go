package pilot

import "testing"

func TestOnlyALargeModelPlansInTheBrowser(t *testing.T) {
	for name, want := range map[string]bool{
		"browser:maker/Small-360M-Instruct": true, "browser:maker/Chat2.5-0.5B": true, "browser:maker/unsized-4bit": true,
		"browser:maker/gem-4-E2B-it": false, "browser:maker/Small3-3B": false, "ollama:tiny": false,
	} {
		if isTiny(name) != want {
			t.Errorf("%s: want tiny to be %v", name, want)
		}
	}
}
