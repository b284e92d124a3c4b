package engine

import (
	"context"
	"slices"
	"strings"
	"sync"

	"errand/internal/page/view"
	"errand/internal/store"
)

// maxPicturedText bounds the texts that a session remembers of its pictures, in bytes. It forgets the oldest first.
const maxPicturedText = 16 << 20

// pictured remembers what the pages in a session's pictures said. A page may show a password before it is typed, as
// one that a site hands out. The journal's texts are then rewritten, but a picture can only be removed.
// It is safe for concurrent use.
type pictured struct {
	mu    sync.Mutex
	pages []picturedPage
	size  int
}

type picturedPage struct {
	run  *store.Run
	path string
	text string
	// saved closes once the picture has been written, or given up.
	saved <-chan struct{}
}

func textInSight(page *view.Page) string {
	if page == nil {
		return ""
	}
	texts := []string{page.Text()}
	for _, field := range page.Fields() {
		texts = append(texts, field.Value())
	}
	return strings.Join(texts, "\n")
}

func (p *pictured) add(page picturedPage) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.pages, p.size = append(p.pages, page), p.size+len(page.text)
	for p.size > maxPicturedText && len(p.pages) > 1 {
		p.size -= len(p.pages[0].text)
		p.pages = slices.Delete(p.pages, 0, 1)
	}
}

// removeShowing removes the pictures of pages in whose text spans finds a secret.
func (p *pictured) removeShowing(ctx context.Context, spans func(string) [][2]int) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, page := range p.pages {
		if len(spans(page.text)) == 0 {
			continue
		}
		<-page.saved
		if err := page.run.RemovePicture(ctx, page.path); err != nil {
			return err
		}
	}
	return nil
}
