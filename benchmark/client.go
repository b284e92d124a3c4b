package main

import (
	"context"
	"fmt"
	"regexp"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// A client teaches over MCP. It knows a page only by what errand has told it. After an error it does nothing more.
type client struct {
	*trial
	session *mcp.ClientSession
	// reply is the latest.
	reply string
	err   error
}

// teachOverMCP returns the reply to the lesson's last call.
func (t *trial) teachOverMCP(v values) (answer string, err error) {
	server := t.command("mcp", "--headless", "--isolated", "--allow", "send,delete,file")
	self := mcp.NewClient(&mcp.Implementation{Name: "benchmark", Version: "1"}, nil)
	session, err := self.Connect(context.Background(), &mcp.CommandTransport{Command: server}, nil)
	if err != nil {
		return "", err
	}
	defer session.Close()
	c := &client{trial: t, session: session}
	c.call("browser_navigate", object{"url": t.site.url(t.start)})
	t.byClient(c, v)
	answer = c.reply
	c.call("workflow_save", object{"name": t.name, "params": v})
	return answer, c.err
}

func (c *client) call(tool string, args object) {
	if c.err != nil {
		return
	}
	result, err := c.session.CallTool(context.Background(), &mcp.CallToolParams{Name: tool, Arguments: args})
	if c.reply, c.err = "", err; err != nil {
		return
	}
	for _, content := range result.Content {
		if text, isText := content.(*mcp.TextContent); isText {
			c.reply += text.Text
		}
	}
	c.say(">", tool, args, "\n"+c.reply)
	if result.IsError {
		c.err = fmt.Errorf("%s: %s", tool, c.reply)
	}
}

// ref returns the ref that follows a pattern, in the latest reply or else in a new view.
func (c *client) ref(pattern string) string {
	line := regexp.MustCompile(`(?m)^(?:[^-\n].*?)??(?:` + pattern + `) \[(e\d+)\]`) // a line that begins with - has gone
	if !line.MatchString(c.reply) {
		c.call("browser_snapshot", object{"budget": 0})
	}
	match := line.FindStringSubmatch(c.reply)
	if match != nil {
		return match[len(match)-1]
	}
	if c.err == nil {
		c.err = fmt.Errorf("the view has nothing like %s", pattern)
	}
	return ""
}

// named is the pattern for a control with just this name.
func named(name string) string { return regexp.QuoteMeta(`"` + name + `"`) }

func (c *client) click(pattern string) { c.call("browser_click", object{"target": c.ref(pattern)}) }

func (c *client) fill(pattern, text string) {
	c.call("browser_type", object{"target": c.ref(pattern), "text": text})
}

func (c *client) submit(pattern, text string) {
	c.call("browser_type", object{"target": c.ref(pattern), "text": text, "submit": true})
}

func (c *client) choose(pattern string, options ...string) {
	c.call("browser_select_option", object{"target": c.ref(pattern), "values": options})
}
