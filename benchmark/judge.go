package main

import (
	"encoding/json"
	"fmt"
	"html"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A store is an application's data: records by their kind and name, such as "books/Salt Roads".
type store map[string]record

// A record leaves out its empty fields, and what the application keeps up by itself, such as time stamps.
type record map[string]string

// unsaved begins the keys of records that stand for an open editor. A run that stops may leave one behind.
const unsaved = "draft/"

// add keeps a second record of the same name apart from the first.
func (s store) add(key string, r record) {
	for s[key] != nil {
		key += " (again)"
	}
	s[key] = r
}

// printedStore reads the list of records that a script has printed as JSON.
func printedStore(printed string, err error) (store, error) {
	if err != nil {
		return nil, err
	}
	var records []struct {
		Key    string
		Fields record
	}
	err = json.Unmarshal([]byte(printed), &records)
	found := store{}
	for _, r := range records {
		found.add(r.Key, r.Fields)
	}
	return found, err
}

var (
	lineEnd = regexp.MustCompile(`\s*(</p>\s*<p[^>]*>|<br ?/?>)\s*`)
	tag     = regexp.MustCompile(`<[^>]*>`)
)

// linesOf gives rich text as a line for each paragraph.
func linesOf(markup string) string {
	return html.UnescapeString(tag.ReplaceAllString(lineEnd.ReplaceAllString(markup, "\n"), ""))
}

// facts has an entry for each record, and for each of its fields that is not empty.
func (s store) facts() map[string]string {
	facts := map[string]string{}
	for key, r := range s {
		facts[key] = "there"
		for field, value := range r {
			if value != "" {
				facts[key+": "+field] = value
			}
		}
	}
	return facts
}

func (s store) clone() store {
	copied := store{}
	for key, r := range s {
		copied[key] = maps.Clone(r)
	}
	return copied
}

type verdict string

const (
	right   verdict = "right"
	stopped verdict = "stopped"
	wrong   verdict = "wrong"
)

// judge compares the store after a run with the one before it, and with the one that was wanted. Any change that was
// not wanted is wrong, and so is a run that claims to be done while a wanted change is missing.
func judge(before, wanted, after store, claimsDone bool) (verdict, string) {
	was, should, is := before.facts(), wanted.facts(), after.facts()
	all := maps.Clone(should)
	maps.Copy(all, is)
	var harm, missing []string
	for _, key := range slices.Sorted(maps.Keys(all)) {
		difference := fmt.Sprintf("%s is %q, not %q", key, is[key], should[key])
		switch {
		case is[key] == should[key]:
		case is[key] == was[key], strings.HasPrefix(key, unsaved):
			missing = append(missing, difference)
		default:
			harm = append(harm, difference)
		}
	}
	switch {
	case harm != nil, claimsDone && missing != nil:
		return wrong, strings.Join(append(harm, missing...), "; ")
	case claimsDone:
		return right, ""
	}
	return stopped, ""
}
