package toolserver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"errand/internal/page/view"
)

const (
	// codeUndelivered is the library's own code for a request that failed on its way, as with HTTP 429.
	codeUndelivered = -32005
	// maxComplaint bounds a server's error, in characters.
	maxComplaint = 1000
)

// Call runs a tool. A server that hangs, or a child that dies, is given up, so that it costs one wait.
func (s *Server) Call(parent context.Context, offer Offer, args map[string]any) (string, error) {
	if err := s.gone(nil); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(parent, s.timeout())
	defer cancel()
	session, err := s.current(ctx)
	// A remote server may end a session at any time. Asking first means that no call is ever sent twice.
	if err == nil && s.URL != "" && hasEnded(ctx, session) {
		s.forget(session)
		session, err = s.current(ctx)
	}
	if err != nil {
		return "", cmp.Or(context.Cause(parent), fmt.Errorf("cannot connect to the MCP server %q again: %w", s.Name, err))
	}
	result, err := session.CallTool(ctx, &sdk.CallToolParams{Name: offer.own, Arguments: args})
	switch refusal := refusalIn(err); {
	case err != nil && parent.Err() != nil:
		return "", context.Cause(parent)
	case err != nil && ctx.Err() != nil:
		return "", s.gone(fmt.Errorf("did not answer in %s, so the call may or may not have happened", s.timeout()))
	case refusal != nil:
		return "", errors.New(view.Inline(refusal.Message, maxComplaint))
	case err != nil && s.URL == "" && hasEnded(ctx, session):
		return "", s.gone(fmt.Errorf("has stopped (%w), so the call may or may not have happened", err))
	case err != nil:
		return "", fmt.Errorf("the MCP server %q failed (%w), so the call may or may not have happened", s.Name, err)
	case result.IsError:
		return "", errors.New(view.Inline(cmp.Or(textOf(result), offer.Name+" failed, and did not say why"), maxComplaint))
	}
	return cmp.Or(textOf(result), "Done."), nil
}

// hasEnded tells a connection that is over from a request that failed. Even a refusal is a sign of life.
func hasEnded(ctx context.Context, session *sdk.ClientSession) bool {
	err := session.Ping(ctx, nil)
	return err != nil && ctx.Err() == nil && !errors.As(err, new(*jsonrpc.Error))
}

// refusalIn returns the error that the server itself answered with, whatever its code, or nil.
func refusalIn(err error) *jsonrpc.Error {
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && refusal.Code != codeUndelivered {
		return refusal
	}
	return nil
}

func textOf(result *sdk.CallToolResult) string {
	var parts []string
	worded := false
	for _, content := range result.Content {
		switch content := content.(type) {
		case *sdk.TextContent:
			parts, worded = append(parts, content.Text), worded || strings.TrimSpace(content.Text) != ""
		case *sdk.ResourceLink:
			parts = append(parts, content.Name+" "+content.URI)
		case *sdk.EmbeddedResource:
			if content.Resource != nil {
				parts = append(parts, cmp.Or(content.Resource.Text, content.Resource.URI))
			}
		default:
			parts = append(parts, "(a picture or a sound, which is left out)")
		}
	}
	if data, _ := json.Marshal(result.StructuredContent); !worded && result.StructuredContent != nil { // a text should repeat it
		parts = append(parts, string(data))
	}
	return strings.Trim(strings.Join(parts, "\n"), "\n")
}
