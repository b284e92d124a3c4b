package cli_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"errand/internal/rig"
)

// The prompts go on from the last, branch off within it, and go on from the first again.
func TestHybridModelsKeepAllTheirStates(t *testing.T) {
	rig.Long(t)
	t.Parallel()
	b, opening := newPerson(t).alone("about:blank", "--enable-unsafe-webgpu"), strings.Repeat("Some long instructions. ", 6)
	talks := [][]string{{opening, "first"}, {opening, "first", "second"}, {opening, "other"}, {opening, "first", "third"}}
	const letters = 8
	for _, layout := range []rig.Layout{rig.LFM2, rig.Granite, rig.Qwen35} {
		settings := b.fetches(rig.HybridRepository(layout), "")
		settings.downloads()
		settings.shows("In use")
		for _, device := range []string{"wasm", "webgpu"} {
			settings.does(`worker = new Worker('/built/model/runner.js', {type: 'module'}), 0`)
			for i, turns := range talks {
				listed, _ := json.Marshal(turns)
				answer := settings.does(fmt.Sprintf(`new Promise(done => {
					worker.onmessage = ({data}) => data.piece || done(data.result ?? data);
					worker.postMessage({id: 1, job: {name: %q, device: %q, maxTokens: %d,
						messages: JSON.stringify(%s.map(content => ({role: 'user', content})))}});
				})`, strings.TrimPrefix(smallest, "browser:"), device, letters, listed))
				var got struct {
					Content      string
					CachedTokens int
				}
				want := rig.HybridReply(layout, strings.Join(turns, ";")+";>", letters)
				if json.Unmarshal([]byte(answer), &got) != nil || got.Content != want || i > 0 && got.CachedTokens < len(opening) {
					t.Errorf("%s on %s, prompt %d: got %s, want %q", layout, device, i+1, answer, want)
				}
			}
			settings.does(`worker.terminate()`)
		}
		settings.clicks("Remove")
		settings.until(`/Check the size/.test(models.innerText)`)
		settings.close()
	}
}
