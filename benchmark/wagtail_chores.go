package main

const eventsPage = "/admin/pages/3/"

var wagtailChores = []chore{
	{
		name: "add-event", start: eventsPage,
		values: table(
			[]string{"title", "day", "room", "details"},
			[]string{"Harvest supper", "2027-09-25", "Small hall", "Bring a dish.\nDoors open at six."},
			[]string{"Chess night special", "2028-02-29", "Main hall", "Boards are provided."},
			[]string{"春节联欢", "2027-02-06", "活动室", "欢迎大家参加。\n请提前报名。"},
			[]string{"Bake & share", "2027-11-03", "Kitchen", "One.\nTwo.\nThree."},
		),
		byPerson: func(p *person, v values) {
			p.signInToHall()
			p.click("a[href$='add_subpage/']", "")
			p.fill("#id_title", v["title"])
			p.fill("#id_day", v["day"]+"\t")
			p.click("#id_room-chooser .unchosen button", "")
			p.click(".modal a", v["room"])
			p.fill("[contenteditable=true]", v["details"])
			p.click("footer .w-dropdown__toggle", "")
			p.click("footer button", "Publish")
			p.see("td a", v["title"])
		},
		change: func(s store, v values) {
			s.add("page/"+v["title"], record{"day": v["day"], "room": v["room"], "details": v["details"]})
		},
	},
	{
		name: "move-event", start: eventsPage,
		values: table(
			[]string{"title", "day"},
			[]string{"Dance club", "2027-04-10"}, []string{"Film night", "2027-12-24"},
			[]string{"书法班", "2028-06-01"}, []string{"Junior Quiz club", "2027-01-16"},
		),
		byClient: func(c *client, v values) {
			c.signInToHall()
			c.submit(`textbox "Search term"`, v["title"])
			c.click(`"Select" \[e\d+\] ` + named(v["title"]))
			c.fill(`textbox "Day[^"]*"`, v["day"])
			c.click(`button "More actions"`)
			c.click(`button "Publish"`)
		},
		change: func(s store, v values) { s["page/"+v["title"]]["day"] = v["day"] },
	},
	{
		name: "delete-event", start: eventsPage,
		values: table([]string{"title"}, []string{"Poetry night"}, []string{"Craft club"}, []string{"Chess night"}, []string{"书法班"}),
		byPerson: func(p *person, v values) {
			p.signInToHall()
			p.click(`[aria-label="More options for '`+v["title"]+`'"]`, "")
			p.click("td a", "Delete")
			p.click("[type=submit]", "Yes, delete it")
			p.see("a[href$='add_subpage/']", "")
		},
		change: func(s store, v values) { delete(s, "page/"+v["title"]) },
	},
	{
		name: "count-seats", start: "/admin/",
		values: table(
			[]string{"room", "seats"},
			[]string{"Loft", "25"}, []string{"Main hall", "140"}, []string{"活动室", "36"}, []string{"Kitchen", "4"},
		),
		byClient: func(c *client, v values) {
			c.signInToHall()
			c.click(`"Snippets"`)
			c.click(`"Rooms"`)
			c.click(named(v["room"]))
			c.fill(`spinbutton "Seats[^"]*"`, v["seats"])
			c.click(`button "Save"`)
		},
		change: func(s store, v values) { s["room/"+v["room"]]["seats"] = v["seats"] },
	},
}

func (c *client) signInToHall() {
	c.fill(`textbox "Username[^"]*"`, user)
	c.submit(`textbox "Password[^"]*"`, password)
}

func (p *person) signInToHall() {
	p.fill("#id_username", user)
	p.fill("#id_password", password+"\n")
}
