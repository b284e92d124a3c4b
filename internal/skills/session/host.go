package session

import (
	"context"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/model"
)

// Host is the program that a session runs in.
type Host interface {
	// OpenContext makes a browser context when a tool first needs one: the session's main one, or
	// with apart a further one that shares nothing.
	OpenContext(ctx context.Context, refs *view.Counter, apart bool) (*browser.Context, error)
	// Ask puts a question to the person, and Attended reports whether anyone would answer.
	Ask(context.Context, guard.Question) (guard.Reply, error)
	Attended() bool
	// Chat puts one request to a model, which is the one for pictures if the request holds any.
	Chat(context.Context, model.Request) (model.Reply, error)
	// Progress hears how far a long call has got.
	Progress(text string)
	// ClientFolders are the folders that an MCP client has opened to errand.
	ClientFolders(context.Context) []string
}

// Attacher is a Host with no disk, which takes the files that tools would write.
type Attacher interface {
	Attach(name string, data []byte)
}

// BareHost is all of a Host but its browser, with no person, model or client. Embed it, and add what there is.
type BareHost struct{}

// Ask gets no answer.
func (BareHost) Ask(context.Context, guard.Question) (guard.Reply, error) { return guard.Reply{}, nil }

// Attended is false.
func (BareHost) Attended() bool { return false }

// Chat fails with ErrNoModel.
func (BareHost) Chat(context.Context, model.Request) (model.Reply, error) {
	return model.Reply{}, ErrNoModel
}

// Progress is not shown.
func (BareHost) Progress(string) {}

// ClientFolders is empty.
func (BareHost) ClientFolders(context.Context) []string { return nil }
