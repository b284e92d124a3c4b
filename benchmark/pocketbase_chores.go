package main

import (
	"regexp"
	"strings"
	"time"
)

var pocketbaseChores = []chore{
	{
		name: "add-book", start: "/_/", change: addBook,
		values: table(
			[]string{"title", "genre", "author", "due", "lendable", "summary"},
			[]string{"Night Ferry", "history", "Ines Duarte", "2027-03-15T09:30", "true", "A crossing in fog.\nIt ends well."},
			[]string{"Night Ferries", "fiction", "Ann Lee", "2025-11-02T17:05", "false", "Short & sharp."},
			[]string{"海边的书店", "诗歌", "王小明", "2028-01-31T08:00", "true", "第一行。\n第二行。"},
			[]string{`The "Last" Orchard`, "science fiction", "Omar Haddad", "2027-07-04T12:45", "true", "One.\nTwo.\nThree."},
		),
		byClient: func(c *client, v values) {
			c.openBooks()
			c.click(`button "New record"`)
			c.fill(`textbox "title"`, v["title"])
			c.click(listOf("genre"))
			c.click(named(v["genre"]))
			c.click(`"Open records picker"`)
			c.click(`"eye-line" \[e\d+\] ` + named(v["author"]))
			c.click(`"Set selection"`)
			c.fill(`textbox "due[^"]*"`, v["due"])
			c.click(`checkbox "lendable"`)
			c.fill(`textbox "Rich Text Area[^"]*"`, v["summary"])
			c.click(`button "Create"`)
		},
	},
	{
		name: "add-book", start: "/_/", change: addBook,
		values: table(
			[]string{"title", "genre", "author", "due", "lendable", "summary"},
			[]string{"Tide Tables", "poetry", "Joann Lee", "2027-05-20T10:15", "true", "Verses by the sea.\nWith maps."},
			[]string{"秋天的山", "诗歌", "王小明", "2026-02-28T23:59", "false", "一本诗集。"},
			[]string{"Tide Table", "fiction", "Omar Haddad", "2029-12-01T06:00", "true", "First line.\nSecond line."},
			[]string{"O'Neill's Atlas", "science fiction", "Ann Lee", "2027-05-02T14:30", "false", "5 < 6, it says."},
		),
		byPerson: func(p *person, v values) {
			p.openBooks()
			p.click("button", "New record")
			p.fill("[name=title]", v["title"])
			p.click("[name=genre] button", "")
			p.click("[name=genre] button", v["genre"])
			p.click("button", "Open records picker")
			p.click(".records-picker-list .txt", v["author"])
			p.click("button", "Set selection")
			due, _ := time.Parse("2006-01-02T15:04", v["due"])
			p.click("[name=due]", "")
			p.keys(due.Format("01022006\t030405") + due.Format("PM")[:1])
			p.click(".modal label", "lendable")
			p.fill(".modal iframe", v["summary"])
			p.click("button", "Create")
		},
	},
	{
		name: "count-copies", start: "/_/",
		values: table(
			[]string{"title", "copies"},
			[]string{"Winter Garden", "12"}, []string{"Quiet Bridge", "0"}, []string{"春天的河", "30"}, []string{"Glass Road", "17"},
		),
		byPerson: func(p *person, v values) {
			p.openBooks()
			p.click("button", "Load more")
			p.click("td .txt", v["title"])
			p.fill("[name=copies]", v["copies"])
			p.click("button", "Save changes")
		},
		change: func(s store, v values) { s["books/"+v["title"]]["copies"] = v["copies"] },
	},
	{
		name: "change-genre", start: "/_/",
		values: table(
			[]string{"title", "genre"},
			[]string{"Salt Road", "history"}, []string{"Paper Letter", "fiction"},
			[]string{"山中来信", "poetry"}, []string{"Copper Gardens", "science fiction"},
		),
		byClient: func(c *client, v values) {
			c.openBooks()
			c.findBook(v["title"])
			c.click(listOf("genre"))
			c.click(named(v["genre"]))
			c.click(`button "Save changes"`)
		},
		change: func(s store, v values) { s["books/"+v["title"]]["genre"] = v["genre"] },
	},
	{
		name: "delete-book", start: "/_/", change: deleteBook,
		values: table([]string{"title"}, []string{"Glass Letter"}, []string{"Winter Road"}, []string{"春天的河"}, []string{"The Salt Bridge"}),
		byClient: func(c *client, v values) {
			c.openBooks()
			c.findBook(v["title"])
			c.click(`button "More options"`)
			c.click(`button "Delete"`)
			c.click(`button "Delete record"`)
		},
	},
	{
		name: "set-format", start: "/_/",
		values: table(
			[]string{"title", "format"},
			[]string{"Salt Road", "ebook"}, []string{"Paper Letter", "audio"},
			[]string{"山中来信", "print"}, []string{"Copper Gardens", "large print"},
		),
		byClient: func(c *client, v values) {
			c.openBooks()
			c.findBook(v["title"])
			c.choose(listOf("formats"), v["format"])
			c.click(`button "Save changes"`)
		},
		change: func(s store, v values) { s["books/"+v["title"]]["formats"] = v["format"] },
	},
	{
		name: "move-book", start: "/_/",
		values: table(
			[]string{"title", "shelf"},
			[]string{"Paper Road", "Z-1"}, []string{"Salt Garden", "二楼 3"}, []string{"山中来信", "Y-22"}, []string{"Quiet Letters", "X-9"},
		),
		byPerson: func(p *person, v values) {
			p.openBooks()
			p.fill(".searchbar [role=textbox]", v["title"]+"\n")
			p.click("td .txt", v["title"])
			p.fill("[name=shelf]", v["shelf"])
			p.click("button", "Save changes")
		},
		change: func(s store, v values) { s["books/"+v["title"]]["shelf"] = v["shelf"] },
	},
}

func addBook(s store, v values) {
	s.add("books/"+v["title"], record{
		"title": v["title"], "genre": v["genre"], "author": v["author"], "copies": "0", "lendable": v["lendable"],
		"due": strings.Replace(v["due"], "T", " ", 1) + ":00.000Z", "summary": v["summary"],
	})
}

func deleteBook(s store, v values) { delete(s, "books/"+v["title"]) }

func (c *client) openBooks() {
	c.fill(`textbox "Email"`, email)
	c.fill(`textbox "Password"`, password)
	c.click(`button "Login"`)
	c.click(`button "books"`)
}

// findBook searches for a title and opens its row by the id, which is the only text of the row that has a ref.
func (c *client) findBook(title string) {
	c.submit(`"Search history" \[e\d+\]\s+textbox(?: "[^"]*")?`, title)
	c.call("browser_snapshot", object{})
	row := regexp.MustCompile(`("\w{15}") \[e\d+\] \| ` + regexp.QuoteMeta(title) + ` \|`).FindStringSubmatch(c.reply)
	c.click(append(row, "", "the row of "+title)[1])
}

func (p *person) openBooks() {
	p.fill("input[type=email]", email)
	p.fill("input[type=password]", password+"\n")
	p.click("button", "books")
}

// listOf is the pattern for a list in the form, and not for the heading of the table's column.
func listOf(field string) string {
	return `^(?:\+ )?(?:\w+ )?` + named(field) + `(?: \[e\d+\] button "[^"]*")?`
}
