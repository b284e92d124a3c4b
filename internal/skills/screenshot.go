package skills

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"errand/internal/browser"
	"errand/tool"
)

func (s *Session) screenshotTools() []*tool.Tool {
	return []*tool.Tool{
		declare(s, tool.Spec{Name: "browser_take_screenshot", Effect: tool.Read, Description: "Save a picture of the page."}, s.screenshot),
	}
}

// Picture returns a PNG of the current tab. It does not open a browser for that.
func (s *Session) Picture(ctx context.Context) ([]byte, error) {
	if s.tab == nil {
		return nil, errors.New("no page is open")
	}
	return s.tab.Screenshot(ctx)
}

func (s *Session) screenshot(ctx context.Context, _ struct{}) (tool.Result, error) {
	if _, err := s.current(ctx); err != nil {
		return tool.Result{}, err
	}
	picture, err := s.Picture(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	path, err := browser.Reserve(filepath.Join(s.options.OutputDir, "page-"+time.Now().Format("20060102-150405")+".png"))
	if err == nil {
		err = os.WriteFile(path, picture, 0o600)
	}
	if err != nil {
		return tool.Result{}, fmt.Errorf("cannot save the picture: %w", err)
	}
	return tool.Result{Text: "Saved " + path + ".", Files: []string{path}}, nil
}
