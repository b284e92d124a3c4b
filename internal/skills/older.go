package skills

import (
	"cmp"
	"maps"
	"strings"
)

// renamed maps the names that earlier versions of Playwright MCP used to those of today.
var renamed = map[string]string{
	"browser_screenshot": "browser_take_screenshot", "browser_screen_capture": "browser_take_screenshot", "browser_choose_file": "browser_file_upload",
	"browser_go_back": "browser_navigate_back", "browser_wait": "browser_wait_for", "browser_save_as_pdf": "browser_pdf_save",
	"browser_screen_click": "browser_mouse_click_xy", "browser_screen_move_mouse": "browser_mouse_move_xy", "browser_screen_drag": "browser_mouse_drag_xy",
}

// Current returns a call under today's name for its tool, with a copy of its arguments.
func Current(name string, args map[string]any) (string, map[string]any) {
	copied := map[string]any{}
	maps.Copy(copied, args)
	if action, older := strings.CutPrefix(name, "browser_tab_"); older {
		name, copied["action"] = "browser_tabs", action
	}
	return cmp.Or(renamed[name], name), copied
}
