package cli_test

import (
	"encoding/binary"
	"slices"
	"testing"

	"errand/internal/rig"
)

func TestAMachineWithNoGPUAndLittleMemory(t *testing.T) {
	rig.Long(t)
	t.Parallel()
	p, site, files := newPerson(t), rig.NewSite(t, map[string]string{"/": guestBook}), rig.TinyRepository(`"d`)
	b := p.alone(site.URL, "--js-flags=--wasm-max-mem-pages=2048") // 128 MB
	settings, panel := b.fetches(files, "webgpu"), b.panel()
	settings.shows("offers no GPU")
	settings.close()
	panel.prefers(`model: '` + smallest + `'`)
	panel.asks("What is this?", "On this page")
	panel.shows("offers no GPU")

	// The same model, with a description (field 6 of an ONNX file) that is larger than the memory.
	const padding = 130 << 20
	large := rig.TinyRepository(`"d`)
	large[rig.Weights] = slices.Concat(large[rig.Weights], binary.AppendUvarint([]byte{6<<3 | 2}, padding), make([]byte, padding))
	settings = b.fetches(large, "")
	settings.downloads()
	settings.shows("In use")
	panel.asks("What is this?", "On this page")
	panel.shows("run out of memory")

	settings.clicks("Remove")
	settings.until(`/Check the size/.test(models.innerText)`)
	settings.close()
	settings = b.fetches(files, "")
	settings.downloads()
	settings.shows("In use")
	panel.asks("Any unicorns?", "On this page")
	panel.until(`talk.querySelector('.done')?.innerText == 'd'`)
}

func TestAGPUWithoutF16(t *testing.T) {
	rig.Long(t)
	t.Parallel()
	b := newPerson(t).alone("about:blank", "--enable-unsafe-webgpu")
	b.fetches(rig.Repository{}, "webgpu").shows("no 16-bit numbers")
}
