package main

import (
	"regexp"
	"strings"

	"github.com/chromedp/chromedp/kb"
)

var tiddlywikiChores = []chore{
	{
		name: "add-note", start: "/", change: addNote,
		values: table(
			[]string{"title", "tag", "text"},
			[]string{"Moor crossing", "spring", "Bring a compass.\nLunch at noon."},
			[]string{"Ridge", "hard", "A near miss of a title."},
			[]string{"灵隐寺徒步", "春游", "早上八点集合。\n带雨伞。"},
			[]string{"Tea & cake stop", "hard going", "! Cafes\n* The Mill"},
		),
		byClient: func(c *client, v values) {
			c.click(`button "new tiddler"`)
			c.fill(`textbox`, v["title"])
			c.fill(`"tag name"`, v["tag"])
			c.click(`"tag list".*? button "add"`)
			c.fill(`textbox "Type the text for this tiddler"`, v["text"])
			c.click(`button "Confirm changes to this tiddler"`)
		},
	},
	{
		name: "add-note", start: "/", change: addNote,
		values: table(
			[]string{"title", "tag", "text"},
			[]string{"Canal towpath", "flat", "Start at the lock.\nBack by four."},
			[]string{"Lake", "easy", "Only one line."},
			[]string{"长城一日游", "周末", "先坐地铁。\n再换公交。"},
			[]string{"Who's driving?", "car share", "Sam\nPat\nLee"},
		),
		byPerson: func(p *person, v values) {
			p.click("[aria-label='new tiddler']", "")
			p.fill("input.tc-titlebar", v["title"])
			p.fill("[placeholder='tag name']", v["tag"]+"\n")
			p.fill("iframe", v["text"])
			p.click("[aria-label^='Confirm changes']", "")
		},
	},
	{
		name: "tag-note", start: "/",
		values: table(
			[]string{"title", "tag"},
			[]string{"Lake loop", "muddy"}, []string{"Ridge walk", "hard"}, []string{"香山步道", "红叶"}, []string{"Kit list", "to check"},
		),
		byClient: func(c *client, v values) {
			c.openNote(v["title"])
			c.click(`button "Edit this tiddler"`)
			c.submit(`"tag name"`, v["tag"])
			c.click(`button "Confirm changes to this tiddler"`)
		},
		change: func(s store, v values) {
			note := s["note/"+v["title"]]
			note["tags"] = textOf([]any{note["tags"], v["tag"]})
		},
	},
	{
		name: "rename-note", start: "/",
		values: table(
			[]string{"title", "new_title"},
			[]string{"Mill lane", "Water mill round"}, []string{"Coast path", "Coast path 1"},
			[]string{"西湖环线", "西湖一圈"}, []string{"Ridge walk", "High route"},
		),
		byPerson: func(p *person, v values) {
			p.openNote(v["title"])
			p.click("[aria-label='Edit this tiddler']", "")
			p.fill("input.tc-titlebar", v["new_title"])
			p.click("[aria-label^='Confirm changes']", "")
		},
		change: func(s store, v values) {
			s["note/"+v["new_title"]] = s["note/"+v["title"]]
			delete(s, "note/"+v["title"])
		},
	},
	{
		name: "add-line", start: "/",
		values: table(
			[]string{"title", "line"},
			[]string{"Lake loop", "Bring boots."}, []string{"Mill lane", "The gate is shut in winter."},
			[]string{"香山步道", "秋天人很多。"}, []string{"Coast path 2", "Dogs on leads."},
		),
		byPerson: func(p *person, v values) {
			p.openNote(v["title"])
			p.click("[aria-label='Edit this tiddler']", "")
			p.click("iframe", "")
			p.keys(kb.End + "\n" + v["line"])
			p.click("[aria-label^='Confirm changes']", "")
		},
		change: func(s store, v values) { s["note/"+v["title"]]["text"] += "\n" + v["line"] },
	},
	{
		name: "delete-note", start: "/",
		values: table([]string{"title"}, []string{"Kit list"}, []string{"Lake loop"}, []string{"香山步道"}, []string{"Ridge walk"}),
		byPerson: func(p *person, v values) {
			p.openNote(v["title"])
			p.click("[aria-label='more']", "")
			p.click("[aria-label='Delete this tiddler']", "")
			p.confirm()
		},
		change: func(s store, v values) { delete(s, "note/"+v["title"]) },
	},
	{
		name: "read-gate", start: "/",
		values: table([]string{"title"}, []string{"Coast path"}, []string{"Ridge walk"}, []string{"西湖环线"}, []string{"Lake loops"}),
		byClient: func(c *client, v values) {
			c.openNote(v["title"])
			c.call("browser_find", object{"text": "Meet at"})
		},
		answer: func(s store, v values) (string, *regexp.Regexp) {
			gate := regexp.MustCompile(`G\d{3}`)
			return gate.FindString(s["note/"+v["title"]]["text"]), gate
		},
	},
}

func addNote(s store, v values) {
	s.add("note/"+v["title"], record{"tags": v["tag"], "text": strings.TrimSpace(v["text"])})
}

func (c *client) openNote(title string) {
	c.fill(`searchbox`, title)
	c.click(`Title matches:.*?` + named(title))
}

func (p *person) openNote(title string) {
	p.fill("input[type=search]", title)
	p.click(".tc-search-drop-down a", title)
}
