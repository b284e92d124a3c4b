package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// tiddlywiki holds the notes of a walking club. It has no sign-in.
var tiddlywiki = &app{
	name: "tiddlywiki", npm: "tiddlywiki@5.4.1",
	start: startTiddlyWiki, read: readTiddlyWiki, chores: tiddlywikiChores,
}

var noteTitles = []string{
	"Ridge walk", "Ridge walk notes", "Old Ridge walk", "Lake loop", "Lake loops", "Mill lane", "Mill lane east",
	"Coast path", "Coast path 2", "Kit list", "Winter kit list", "香山步道", "香山步道 北线", "西湖环线", "西湖环线夜行",
}

func startTiddlyWiki(s *site) error {
	files := map[string]string{
		"tiddlywiki.info": `{"plugins": ["tiddlywiki/tiddlyweb", "tiddlywiki/filesystem"],
			"themes": ["tiddlywiki/vanilla", "tiddlywiki/snowwhite"]}`,
		"tiddlers/default.tid": "title: $:/DefaultTiddlers\n\nWelcome",
		"tiddlers/welcome.tid": "title: Welcome\n\nThe notes of the Sunday walking club.",
	}
	for i, title := range noteTitles {
		files[fmt.Sprintf("tiddlers/%d.tid", i)] = fmt.Sprintf(
			"title: %s\ntags: %s\ncreated: 202502%02d090000000\nmodified: 202502%02[3]d090000000\n\nMeet at gate G%d.",
			title, []string{"easy", "hard", "[[hard going]]"}[i%3], i+1, 410+7*i)
	}
	err := os.Mkdir(filepath.Join(s.data, "tiddlers"), 0o755)
	for name, content := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(s.data, name), []byte(content), 0o644))
	}
	if err != nil {
		return err
	}
	program := filepath.Join(s.home, "node_modules/tiddlywiki/tiddlywiki.js")
	return s.serve(exec.Command("node", program, s.data, "--listen", "host=127.0.0.1", "port="+s.port))
}

var wikiTag = regexp.MustCompile(`\[\[.+?\]\]|\S+`)

func readTiddlyWiki(s *site) (store, error) {
	var tiddlers []object
	if err := s.call("GET", "/recipes/default/tiddlers.json?exclude=bag", nil, &tiddlers); err != nil {
		return nil, err
	}
	found := store{}
	for _, tiddler := range tiddlers {
		r := record{}
		for field, value := range tiddler {
			if !slices.Contains([]string{"title", "created", "creator", "modified", "modifier", "revision"}, field) {
				r[field] = strings.TrimSpace(textOf(value))
			}
		}
		var tags []any
		for _, tag := range wikiTag.FindAllString(r["tags"], -1) {
			tags = append(tags, strings.Trim(tag, "[]"))
		}
		r["tags"], r["type"] = textOf(tags), strings.TrimPrefix(r["type"], "text/vnd.tiddlywiki")
		kind := "note/"
		if r["draft.title"]+r["draft.of"] != "" {
			kind = unsaved
		}
		found.add(kind+textOf(tiddler["title"]), r)
	}
	// The server does not list system tiddlers. The list of open notes is no data.
	settings, err := filepath.Glob(filepath.Join(s.data, "tiddlers/$__*"))
	for _, path := range settings {
		if content, _ := os.ReadFile(path); !strings.Contains(path, "$__StoryList") {
			found["setting/"+filepath.Base(path)] = record{"file": string(content)}
		}
	}
	return found, err
}
