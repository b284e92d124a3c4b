package learn

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"errand/internal/workflow"
)

// fileUse is an argument that names a file which an earlier move made.
type fileUse struct {
	maker *move
	// mark stands in the arguments until the steps are written, and nth is the file's place among the maker's.
	mark string
	nth  int
}

// attributeFiles gives each download to the move that set it off. One that was slow is told of by a later call.
func (l *learner) attributeFiles() {
	// cause is the latest move that may have set one off, and awaited the one whose download was seen to be under way.
	var cause, awaited *move
	var known []string
	add := func(m *move, files []string) {
		for _, file := range files {
			if maker := cmp.Or(awaited, m); maker != nil && !slices.Contains(known, file) {
				maker.Trace.Files, maker.Trace.Changed = append(maker.Trace.Files, file), true
				known, awaited = append(known, file), nil
			}
		}
	}
	for _, m := range l.moves {
		own := m.Trace.Files
		m.Trace.Files = nil
		add(cause, m.Trace.EarlierFiles)
		switch {
		case m.is("wait_for", "scroll", "hover") || m.is("type") && m.fills():
			add(cause, own)
		case m.mayDownload():
			cause = m
			add(m, own)
		default: // it writes its own, perhaps under a name that it has used before
			m.Trace.Files = own
		}
		if m.Trace.Downloading && awaited == nil && cause != nil {
			awaited = cause
		}
	}
}

// mayDownload is true for a move upon which a page may hand over a file, or print.
func (m *move) mayDownload() bool {
	return m.is("click", "press_key", "navigate", "handle_dialog", "submit_form", "select_option", "set", "type", "tabs")
}

// linkFiles marks the arguments that name a file of an earlier move's, so that they become no parameters.
func (l *learner) linkFiles() {
	for i, m := range l.moves {
		for _, name := range []string{"file", "paths"} {
			if m.Args[name] == nil {
				continue
			}
			m.Args[name] = rewrite(m.Args[name], func(path string) string {
				maker, nth := makerOf(l.moves[:i], path)
				if maker == nil {
					return path
				}
				use := fileUse{maker: maker, nth: nth, mark: "{{" + strings.Repeat("_", len(m.uses)+1) + "}}"}
				m.uses = append(m.uses, use)
				return use.mark
			})
		}
	}
}

// makerOf returns the latest move that made the file with a path or a name, or nil.
func makerOf(moves []*move, path string) (maker *move, nth int) {
	isIt := func(made string) bool {
		ending := string(filepath.Separator) + filepath.Clean(path)
		return made == filepath.Clean(path) || !filepath.IsAbs(path) && strings.HasSuffix(made, ending)
	}
	for _, m := range slices.Backward(moves) {
		if nth := slices.IndexFunc(m.Trace.Files, isIt); nth >= 0 {
			return m, nth
		}
	}
	return nil, 0
}

// writeFiles has each step that made a file expect one, and each that used it take that step's result.
func (l *learner) writeFiles(written []workflow.Steps) {
	stepOf := func(m *move) *workflow.Step {
		own := written[slices.Index(l.moves, m)]
		return &own[len(own)-1]
	}
	for _, m := range l.moves {
		made := len(m.Trace.Files) > 0 || m.Trace.Printed
		if step := stepOf(m); made && (m.mayDownload() || m.is("read") && m.text("filename") == "") {
			if step.Expect == nil {
				step.Expect = &workflow.Condition{}
			}
			step.Expect.File, step.Expect.Changed, step.Optional = true, false, false
		}
	}
	for _, m := range l.moves {
		for _, use := range m.uses {
			maker, user := stepOf(use.maker), stepOf(m)
			maker.Save = cmp.Or(maker.Save, fmt.Sprint("step_", slices.Index(l.moves, use.maker)+1))
			slot := "{{" + maker.Save + ".file}}"
			if len(use.maker.Trace.Files) > 1 {
				slot = fmt.Sprintf("{{%s.files[%d]}}", maker.Save, use.nth)
			}
			fill := strings.NewReplacer(workflow.Literal(use.mark), slot, use.mark, slot)
			user.Args = rewrite(user.Args, fill.Replace).(map[string]any)
		}
	}
}
