package mailbox

import (
	"embed"
	"regexp"
	"slices"

	"errand/internal/data/words"
	"errand/internal/page/view"
)

//go:embed words
var wordFiles embed.FS

var vocabulary = words.Load(wordFiles)

// label matches the whole of a control's name, which may end in three dots. In the pattern, <name> stands for those words.
func label(pattern string) *regexp.Regexp {
	return vocabulary.Regexp(`(?i)^(` + pattern + `)(\.\.\.|…)?$`)
}

// The names of a webmail's controls and fields.
var (
	Inbox    = vocabulary.Regexp(`(?i)^<inbox>`)
	StarHint = vocabulary.Regexp(`(?i)<star-hint>`)
	Compose  = label(`\+? ?<compose>`)
	Reply    = label(`<reply>`)
	Send     = label(`<send>`)
	Confirm  = label(`<confirm>`)
	More     = label(`<more>`)
	Mark     = label(`<mark>`)
	Move     = label(`<move>`)

	HeaderField  = label(`<header-field>( recipients)?[:：]?`)
	ToField      = label(`<to-field>[:：]?`)
	SubjectField = label(`<subject-field>[:：]?`)
)

// Command is something that every webmail can do to a message, under names of its own.
type Command struct {
	// Button names a control that does it, and Icon and Entry further ones in a row and in a menu.
	Button, Icon, Entry *regexp.Regexp
	// State is the row's state that it sets to Want. With none, the row leaves the list.
	State string
	Want  bool
}

// Commands are by the names that steps give them.
var Commands = map[string]Command{
	"mark_read":   {label(`<mark-read>`), label(`<mark-read-icon>`), label(`<mark-read-entry>`), "unread", false},
	"mark_unread": {label(`<mark-unread>`), nil, label(`<mark-unread-entry>`), "unread", true},
	"star":        {label(`<star>`), label(`<star-icon>`), label(`<star-entry>`), "starred", true},
	"unstar":      {label(`<unstar>`), label(`<unstar-icon>`), label(`<unstar-entry>`), "starred", false},
	"delete":      {Button: label(`<delete>`), Icon: label(`<delete-icon>`)},
	"archive":     {Button: label(`<archive>`)},
}

// MoveTo is the command that moves a message to a folder, whose name a menu may follow with a count.
// The inbox and the archive may have buttons of their own.
func MoveTo(folder string) Command {
	name := regexp.QuoteMeta(folder)
	button := vocabulary.Pattern("move-to") + ` ?` + name
	switch {
	case Inbox.MatchString(folder):
		button += "|" + vocabulary.Pattern("unarchive")
	case archiveFolder.MatchString(folder):
		button += "|" + vocabulary.Pattern("archive")
	}
	return Command{
		Button: regexp.MustCompile(`(?i)^(` + button + `)$`),
		Entry:  regexp.MustCompile(`(?i)^` + name + `( \(?\d+\)?)?(\.\.\.|…)?$`),
	}
}

// Called matches the enabled controls that have any of the names. A pattern may be nil.
func Called(patterns ...*regexp.Regexp) func(*view.Element) bool {
	return func(e *view.Element) bool {
		return !e.Disabled() && slices.ContainsFunc(patterns, func(pattern *regexp.Regexp) bool {
			return pattern != nil && pattern.MatchString(e.Name())
		})
	}
}
