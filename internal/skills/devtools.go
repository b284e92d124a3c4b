package skills

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/tool"
)

// devtoolsSkill has the tools of a page's developer.
type devtoolsSkill struct {
	*Session
	act *actSkill
}

func (s *devtoolsSkill) devtoolsTools() []*tool.Tool {
	return []*tool.Tool{
		declare(s.Session, tool.Spec{Name: "browser_console_messages", Effect: tool.Read, Description: "Show console messages and page errors, from level up."}, s.console),
		declare(s.Session, tool.Spec{Name: "browser_evaluate", Effect: tool.Script, Description: "Run () => …, or (element) => … in the target's frame."}, s.evaluate),
		declare(s.Session, tool.Spec{Name: "browser_dom", Family: "devtools", Effect: tool.Read, Description: "Show the HTML of the target or the page, and the computed styles named."}, s.readDOM),
		declare(s.Session, tool.Spec{Name: "browser_dom_edit", Family: "devtools", Effect: tool.Script, Description: "Change an element's text, inner HTML, attributes or styles, or remove it."}, s.editDOM),
		declare(s.Session, tool.Spec{Name: "browser_downloads", Family: "devtools", Effect: tool.Read, Description: "List the downloads with their paths."}, s.downloads),
		declare(s.Session, tool.Spec{Name: "browser_clipboard", Family: "devtools", Effect: tool.File, Description: "Read the clipboard, or write text to it."}, s.clipboard),
	}
}

type consoleArgs struct {
	Level      string `json:"level,omitempty" tool:"enum=error|warning|info|debug"`
	All        bool   `json:"all,omitempty" jsonschema:"Earlier pages too"`
	OnlyErrors bool   `json:"onlyErrors,omitempty" tool:"unlisted"`
	output
}

func (s *devtoolsSkill) console(ctx context.Context, args consoleArgs) (Reply, error) {
	tab, err := s.current(ctx)
	if err != nil {
		return Reply{}, err
	}
	if args.OnlyErrors {
		args.Level = "error"
	}
	var lines []string
	for _, message := range tab.Console(args.All) {
		if slices.Index(browser.Levels, message.Level) <= slices.Index(browser.Levels, cmp.Or(args.Level, "info")) {
			lines = append(lines, message.Level+": "+message.Text)
		}
	}
	return s.deliver(ctx, cmp.Or(strings.Join(lines, "\n"), "No such messages."), args.output)
}

type evaluateArgs struct {
	Function string `json:"function" tool:"alias=expression|script|code"`
	optionalTarget
	output
}

func (s *devtoolsSkill) evaluate(ctx context.Context, args evaluateArgs) (Reply, error) {
	e, err := s.locateIfAny(ctx, args.Target)
	if err != nil {
		return Reply{}, err
	}
	weighty, _ := guard.Weighty(s.page)
	for _, control := range weighty {
		s.page.Name(control)
	}
	s.Leaks.Mail.Watch(s.page)
	value, pressed, err := s.tab.Evaluate(ctx, args.Function, e, weighty...)
	for i := 0; i < len(pressed) && err == nil; i++ { // each is judged on the page as the script left it
		if e, err = s.resolve(ctx, pressed[i].Choice()); err == nil {
			err = s.act.clickAndLook(ctx, e)
		}
	}
	if err != nil {
		return Reply{}, err
	}
	delivered, err := s.deliver(ctx, value, args.output)
	if err != nil {
		return Reply{}, err
	}
	result, err := s.report(ctx, "Result: "+delivered.Text)
	if result.Unchanged {
		result.Details, result.Unchanged = nil, delivered.Unchanged
	}
	result.Files = append(result.Files, delivered.Files...)
	return result, err
}

type domArgs struct {
	optionalTarget
	Styles []string `json:"styles,omitempty"`
	output
}

func (s *devtoolsSkill) readDOM(ctx context.Context, args domArgs) (Reply, error) {
	e, err := s.locateIfAny(ctx, args.Target)
	if err != nil {
		return Reply{}, err
	}
	markup, err := s.tab.Read(ctx, e, args.Styles)
	if err != nil {
		return Reply{}, err
	}
	var text strings.Builder
	for _, style := range markup.Styles {
		fmt.Fprintf(&text, "%s: %s\n", style.Name, style.Value)
	}
	return s.deliver(ctx, text.String()+markup.HTML, args.output)
}

type editArgs struct {
	target
	browser.Edit
}

func (s *devtoolsSkill) editDOM(ctx context.Context, args editArgs) (Reply, error) {
	e, err := s.locate(ctx, args.Target)
	if err == nil {
		s.Leaks.Mail.Watch(s.page)
		err = s.tab.Edit(ctx, e, args.Edit)
	}
	if err != nil {
		return Reply{}, err
	}
	return s.report(ctx, "Edited "+e.String()+".")
}

func (s *devtoolsSkill) downloads(ctx context.Context, _ struct{}) (Reply, error) {
	opened, err := s.open(ctx)
	if err != nil {
		return Reply{}, err
	}
	return s.read(cmp.Or(strings.Join(opened.Downloads(), "\n"), "Nothing has been downloaded.")), nil
}

type clipboardArgs struct {
	Text *string `json:"text,omitempty"`
	output
}

func (s *devtoolsSkill) clipboard(ctx context.Context, args clipboardArgs) (Reply, error) {
	tab, err := s.current(ctx)
	if err != nil {
		return Reply{}, err
	}
	content, err := tab.Clipboard(ctx, args.Text)
	if err != nil {
		return Reply{}, err
	}
	return s.deliver(ctx, "The clipboard holds: "+content, args.output)
}
