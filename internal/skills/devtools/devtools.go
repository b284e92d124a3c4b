// Package devtools has the tools for scripts, the console, the network, storage and emulation.
package devtools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/skills/act"
	"errand/internal/skills/session"
	"errand/tool"
)

// Skill has the tools of a page's developer.
type Skill struct {
	*session.Session
	act *act.Skill
}

// New returns the skill for a session.
func New(s *session.Session, actor *act.Skill) *Skill {
	return &Skill{Session: s, act: actor}
}

// ScriptTools run scripts, and read the console, the document and the clipboard.
func (s *Skill) ScriptTools() []*tool.Tool {
	return []*tool.Tool{
		session.Declare(s.Session, tool.Spec{Name: "browser_console_messages", Effect: tool.Read, Description: "Show console messages and page errors, from level up."}, s.console),
		session.Declare(s.Session, tool.Spec{Name: "browser_evaluate", Effect: tool.Script, Description: "Run () => …, or (element) => … in the target's frame."}, s.evaluate),
		session.Declare(s.Session, tool.Spec{Name: "browser_dom", Family: "devtools", Effect: tool.Read, Description: "Show the HTML of the target or the page, and the computed styles named."}, s.readDOM),
		session.Declare(s.Session, tool.Spec{Name: "browser_dom_edit", Family: "devtools", Effect: tool.Script, Description: "Change an element's text, inner HTML, attributes or styles, or remove it."}, s.editDOM),
		session.Declare(s.Session, tool.Spec{Name: "browser_downloads", Family: "devtools", Effect: tool.Read, Description: "List the downloads with their paths."}, s.downloads),
		session.Declare(s.Session, tool.Spec{Name: "browser_clipboard", Family: "devtools", Effect: tool.File, Description: "Read the clipboard, or write text to it."}, s.clipboard),
	}
}

type consoleArgs struct {
	Level      string `json:"level,omitempty" tool:"enum=error|warning|info|debug"`
	All        bool   `json:"all,omitempty" jsonschema:"Earlier pages too"`
	OnlyErrors bool   `json:"onlyErrors,omitempty" tool:"unlisted"`
	session.OutputArgs
}

func (s *Skill) console(ctx context.Context, args consoleArgs) (session.Reply, error) {
	tab, err := s.CurrentTab(ctx)
	if err != nil {
		return session.Reply{}, err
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
	return s.Deliver(ctx, cmp.Or(strings.Join(lines, "\n"), "No such messages."), args.OutputArgs)
}

type evaluateArgs struct {
	Function string `json:"function" tool:"alias=expression|script|code"`
	session.OptionalTargetArgs
	session.OutputArgs
}

func (s *Skill) evaluate(ctx context.Context, args evaluateArgs) (session.Reply, error) {
	e, err := s.LocateIfAny(ctx, args.Target)
	if err != nil {
		return session.Reply{}, err
	}
	withEffect, _ := guard.ControlsWithEffect(s.Page())
	for _, control := range withEffect {
		s.Page().Name(control)
	}
	s.Leaks.Mail.Watch(s.Page())
	value, pressed, err := s.Tab().Evaluate(ctx, args.Function, e, withEffect...)
	for i := 0; i < len(pressed) && err == nil; i++ { // each is judged on the page as the script left it
		if e, err = s.Resolve(ctx, pressed[i].Choice()); err == nil {
			err = s.act.Click(ctx, e)
		}
	}
	if err != nil {
		return session.Reply{}, err
	}
	delivered, err := s.Deliver(ctx, value, args.OutputArgs)
	if err != nil {
		return session.Reply{}, err
	}
	result, err := s.Report(ctx, "Result: "+delivered.Text)
	if result.Unchanged {
		result.Details, result.Unchanged = nil, delivered.Unchanged
	}
	result.Files = append(result.Files, delivered.Files...)
	return result, err
}

type domArgs struct {
	session.OptionalTargetArgs
	Styles []string `json:"styles,omitempty"`
	session.OutputArgs
}

func (s *Skill) readDOM(ctx context.Context, args domArgs) (session.Reply, error) {
	e, err := s.LocateIfAny(ctx, args.Target)
	if err != nil {
		return session.Reply{}, err
	}
	markup, err := s.Tab().Read(ctx, e, args.Styles)
	if err != nil {
		return session.Reply{}, err
	}
	var text strings.Builder
	for _, style := range markup.Styles {
		fmt.Fprintf(&text, "%s: %s\n", style.Name, style.Value)
	}
	return s.Deliver(ctx, text.String()+markup.HTML, args.OutputArgs)
}

type editArgs struct {
	session.TargetArgs
	browser.Edit
}

func (s *Skill) editDOM(ctx context.Context, args editArgs) (session.Reply, error) {
	e, err := s.Locate(ctx, args.Target)
	if err == nil {
		s.Leaks.Mail.Watch(s.Page())
		err = s.Tab().Edit(ctx, e, args.Edit)
	}
	if err != nil {
		return session.Reply{}, err
	}
	return s.Report(ctx, "Edited "+e.String()+".")
}

func (s *Skill) downloads(ctx context.Context, _ struct{}) (session.Reply, error) {
	opened, err := s.OpenContext(ctx)
	if err != nil {
		return session.Reply{}, err
	}
	return s.Readout(cmp.Or(strings.Join(opened.Downloads(), "\n"), "Nothing has been downloaded.")), nil
}

type clipboardArgs struct {
	Text *string `json:"text,omitempty"`
	session.OutputArgs
}

func (s *Skill) clipboard(ctx context.Context, args clipboardArgs) (session.Reply, error) {
	tab, err := s.CurrentTab(ctx)
	if err != nil {
		return session.Reply{}, err
	}
	content, err := tab.Clipboard(ctx, args.Text)
	if err != nil {
		return session.Reply{}, err
	}
	return s.Deliver(ctx, "The clipboard holds: "+content, args.OutputArgs)
}
