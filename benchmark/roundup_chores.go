package main

import "regexp"

var roundupChores = []chore{
	{
		name: "report", start: "/repairs/",
		values: table(
			[]string{"title", "priority", "keyword", "note"},
			[]string{"Grinder sparks", "urgent", "safety", "Seen twice today.\nIt is unplugged."},
			[]string{"Kiln is broken, they say", "wish", "safety-check", "Not checked yet."},
			[]string{"插座没电", "critical", "电气", "二楼东侧。\n请尽快处理。"},
			[]string{"Vice <big> is stiff", "feature", "parts", "Needs oil & a new screw."},
		),
		byClient: func(c *client, v values) {
			c.signInToTracker()
			c.click(`"Create New"`)
			c.call("browser_fill_form", object{"fields": []object{
				{"target": c.ref(`textbox "Title"`), "value": v["title"]},
				{"target": c.ref(`combobox "Priority"`), "value": v["priority"]},
				{"target": c.ref(`textbox "Keywords"`), "value": v["keyword"]},
				{"target": c.ref(`textbox "Change Note"`), "value": v["note"]},
			}})
			c.click(`button "Submit New Entry"`)
		},
		change: func(s store, v values) {
			s.add("issue/"+v["title"], record{
				"title": v["title"], "priority": v["priority"], "keyword": v["keyword"], "messages": v["note"], "status": "unread",
			})
		},
	},
	{
		name: "assign", start: "/repairs/",
		values: table(
			[]string{"title", "assignee"},
			[]string{"Kiln is broken", "kimberly"}, []string{"Heater is broken", "kim"},
			[]string{"空调漏水", "li.na"}, []string{"Kiln door needs cleaning", "joakim"},
		),
		byPerson: func(p *person, v values) {
			p.signInToTracker()
			p.click("a", "next >>")
			p.click("a", v["title"])
			p.choose("[name=assignedto]", v["assignee"])
			p.click("[type=submit]", "Submit Changes")
		},
		change: func(s store, v values) { s["issue/"+v["title"]]["assignedto"] = v["assignee"] },
	},
	{
		name: "comment", start: "/repairs/",
		values: table(
			[]string{"title", "note"},
			[]string{"Lathe is broken", "The belt is ordered.\nIt comes on Friday."}, []string{"Sink needs cleaning", "Done for now."},
			[]string{"Kiln is broken", "已经联系厂家。\n等待回复。"}, []string{"Back door is broken", `A "new" lock is needed.`},
		),
		byPerson: func(p *person, v values) {
			p.signInToTracker()
			p.fill("#search-text", v["title"]+"\n")
			p.click("a", v["title"])
			p.fill("[name='@note']", v["note"])
			p.click("[type=submit]", "Submit Changes")
		},
		change: func(s store, v values) { s["issue/"+v["title"]]["messages"] += "\n" + v["note"] },
	},
	{
		name: "attach", start: "/repairs/",
		values: table(
			[]string{"title", fileParameter},
			[]string{"Loom is broken", "quote.txt"}, []string{"Heater needs cleaning", "invoice 2.txt"},
			[]string{"空调漏水", "报价单.txt"}, []string{"Lathe is missing", "notes.txt"},
		),
		byPerson: func(p *person, v values) {
			p.signInToTracker()
			p.click("a", v["title"])
			p.click("[type=file]", "")
			p.pickFile(v[fileParameter])
			p.click("[type=submit]", "Submit Changes")
		},
		change: func(s store, v values) {
			s["issue/"+v["title"]]["files"] = v[fileParameter] + ": " + contentOf(v[fileParameter])
		},
	},
	{
		name: "set-status", start: "/repairs/",
		values: table(
			[]string{"title", "status"},
			[]string{"Sink is broken", "resolved"}, []string{"Kiln needs cleaning", "deferred"},
			[]string{"空调漏水", "in-progress"}, []string{"Band saw is broken", "testing"},
		),
		byClient: func(c *client, v values) {
			c.signInToTracker()
			c.click(named(v["title"]))
			c.choose(`combobox "Status"`, v["status"])
			c.click(`button "Submit Changes"`)
		},
		change: func(s store, v values) { s["issue/"+v["title"]]["status"] = v["status"] },
	},
	{
		name: "read-room", start: "/repairs/",
		values: table(
			[]string{"title"},
			[]string{"Drill press is broken"}, []string{"Kiln is broken"}, []string{"Loom needs cleaning"}, []string{"Kiln door is missing"},
		),
		byClient: func(c *client, v values) {
			c.signInToTracker()
			c.submit(`^textbox "[^"]*"`, v["title"])
			c.click(`\| ` + named(v["title"]))
			c.call("browser_find", object{"text": "Reported in"})
		},
		answer: func(s store, v values) (string, *regexp.Regexp) {
			room := regexp.MustCompile(`R\d{3}`)
			return room.FindString(s["issue/"+v["title"]]["messages"]), room
		},
	},
}

func (c *client) signInToTracker() {
	c.fill(`textbox "Login"`, user)
	c.submit(`textbox "[^"]*(?i:password)"`, password)
}

func (p *person) signInToTracker() {
	p.fill("[name=__login_name]", user)
	p.fill("[name=__login_password]", password)
	p.click("[type=submit]", "Login")
}
