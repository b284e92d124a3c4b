// Package words reads the word tables that a package embeds: a folder words with a file for each language, such as
// words/en.txt and words/zh.txt. A line gives a name and its entries:
//
//	# A comment.
//	deleting: delete|remove|move to trash
//
// A long list may go on over several lines that repeat its name.
package words

import (
	"fmt"
	"io/fs"
	"regexp"
	"strings"
)

// Table holds the entries of each name across all languages, in the order of the files' names.
// The files are part of the program, so a mistake in them, or an unknown name, panics.
type Table map[string][]string

// Load reads words/*.txt.
func Load(files fs.FS) Table {
	table := Table{}
	paths, _ := fs.Glob(files, "words/*.txt")
	for _, path := range paths {
		data, _ := fs.ReadFile(files, path)
		for line := range strings.Lines(string(data)) {
			line = strings.TrimSpace(line)
			if line == "" || line[0] == '#' {
				continue
			}
			name, entries, ok := strings.Cut(line, ": ")
			if !ok {
				panic(fmt.Sprintf("%s: %q is not of the form name: entry|entry", path, line))
			}
			table[name] = append(table[name], entries)
		}
	}
	return table
}

// List returns the entries of a name, which must be plain words or phrases.
func (t Table) List(name string) []string { return strings.Split(t.joined(name), "|") }

// Pattern returns the entries of a name as one group of alternatives, such as (?:delete|remove|删除).
// They are not quoted, so an entry may itself be a regular expression.
func (t Table) Pattern(name string) string { return "(?:" + t.joined(name) + ")" }

var reference = regexp.MustCompile(`<[a-z][\w-]*>`)

// Regexp compiles an expression in which <name> stands for the Pattern of that name, as in `(?i)^<deleting>$`.
func (t Table) Regexp(expr string) *regexp.Regexp {
	return regexp.MustCompile(reference.ReplaceAllStringFunc(expr, func(ref string) string {
		return t.Pattern(strings.Trim(ref, "<>"))
	}))
}

func (t Table) joined(name string) string {
	if t[name] == nil {
		panic("no word table is named " + name)
	}
	return strings.Join(t[name], "|")
}
