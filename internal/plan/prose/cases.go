// Package prose reads test cases that are written in plain words, and reports on them as JUnit XML.
package prose

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"errand/internal/data/sense"
	"errand/internal/data/textfile"
	"errand/internal/workflow"
)

// Case is steps and expectations, in order.
type Case struct {
	File, Name string
	Lines      []Line

	line int
}

// Line is a step, or an expectation.
type Line struct {
	Number  int
	Text    string
	Expects bool

	listed bool
}

var (
	heading = regexp.MustCompile(`^#+\s+(.*?)[\s#]*$`)
	bullet  = regexp.MustCompile(`^(?:[-*+]\s+|\d+[.)]\s+|\d+、\s*)`)
	// label is a line that says what those after it are.
	label       = vocabulary.Regexp(`(?i)^(?:#+\s+)?(?:(<stepsLabel>)|<expectationsLabel>)\s*[:：]?$`)
	expectation = vocabulary.Regexp(`(?i)^<expectation>\s*[:：]?\s*`)
	obligation  = vocabulary.Regexp(`(?i)<obligation>`)
)

// Read reads a file's cases. A heading begins one, and the steps above the first belong to all.
func Read(path string) (cases []Case, err error) {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > workflow.MaxSize) {
		return nil, fmt.Errorf("%s is not a file of at most %d kB", path, workflow.MaxSize>>10)
	}
	data, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	if !utf8.Valid(data) || bytes.ContainsRune(data, 0) {
		return nil, fmt.Errorf("%s is not text in UTF-8: save it as that", path)
	}
	cases = split(path, strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(string(data)))
	for _, c := range cases {
		if !slices.ContainsFunc(c.Lines, func(l Line) bool { return l.Expects }) {
			return nil, &workflow.Error{File: path, Line: c.line, Err: fmt.Errorf(`the case %q checks nothing: add a line such as Expect "Saved"`, c.Name)}
		}
	}
	if len(cases) == 0 {
		return nil, &workflow.Error{File: path, Err: errors.New("it has no steps")}
	}
	return cases, nil
}

func split(path, text string) []Case {
	cases, expecting := []Case{{File: path, Name: filepath.Base(path)}}, false
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		item := bullet.ReplaceAllString(line, "")
		kind, title := label.FindStringSubmatch(item), heading.FindStringSubmatch(line)
		switch {
		case kind != nil:
			expecting = kind[1] == ""
		case title != nil:
			cases, expecting = append(cases, Case{File: path, Name: title[1], line: i + 1}), false
		case len(sense.Words(item)) > 0 && !strings.HasPrefix(item, "```"):
			last, plain := &cases[len(cases)-1], expectation.ReplaceAllString(item, "")
			last.Lines = append(last.Lines, Line{i + 1, plain, expecting || plain != item || obligation.MatchString(sense.Unquoted(item)), item != line})
		}
	}
	// Where steps are in lists, the rest is for the reader. An expectation is never passed over.
	lists := slices.ContainsFunc(cases, func(c Case) bool { return slices.ContainsFunc(c.Lines, func(l Line) bool { return l.listed }) })
	for i := range cases {
		begun := false
		cases[i].Lines = slices.DeleteFunc(cases[i].Lines, func(l Line) bool {
			begun = begun || l.listed
			return lists && !l.listed && (!l.Expects || !begun)
		})
	}
	shared := cases[0]
	if cases = slices.DeleteFunc(cases[1:], func(c Case) bool { return len(c.Lines) == 0 }); len(cases) == 0 && len(shared.Lines) > 0 {
		return []Case{shared}
	}
	for i := range cases {
		cases[i].Name, cases[i].Lines = cmp.Or(cases[i].Name, shared.Name), slices.Concat(shared.Lines, cases[i].Lines)
	}
	return cases
}
