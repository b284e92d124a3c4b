package openai

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"errand/model"
)

// maxRefusal is how many bytes of a refusal are read.
const maxRefusal = 8 << 10

// The protocol has no codes for these failures that all servers share, so their words decide.
var (
	contextFull = regexp.MustCompile(`(?i)context[ _](length|size|window)|prompt is too long|too many tokens`)
	unsupported = regexp.MustCompile(`(?i)support tools|tool.choice|tools param|function tools|'tools'|thought_signature|reasoning_`)
	noModel     = regexp.MustCompile(`(?i)model|deployment`)
)

// refusal is an error that the server has sent. It has no status if it came in the middle of a reply.
type refusal struct {
	Message string `json:"message"`
	Code    any    `json:"code"`

	status int
	// wait is how long the server has asked to be left alone.
	wait time.Duration
}

func (r *refusal) Error() string {
	if r.status == 0 {
		return r.Message
	}
	return fmt.Sprintf("%d %s: %s", r.status, http.StatusText(r.status), r.Message)
}

// UnmarshalJSON also takes a plain text, which is how some servers give an error.
func (r *refusal) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &r.Message) == nil {
		return nil
	}
	type fields refusal
	return json.Unmarshal(data, (*fields)(r))
}

func readRefusal(response *http.Response) *refusal {
	body, _ := io.ReadAll(io.LimitReader(response.Body, maxRefusal)) // the status says enough
	var sent struct{ Error refusal }
	_ = json.Unmarshal(bytes.Trim(body, "[] \n"), &sent) // Gemini's comes in a list
	refused := &sent.Error
	if refused.Message == "" {
		refused.Message = fmt.Sprintf("%.1000s", bytes.TrimSpace(body))
	}
	refused.status = response.StatusCode
	after := response.Header.Get("Retry-After") // seconds or a date: RFC 9110, section 10.2.3
	if seconds, err := strconv.ParseUint(after, 10, 32); err == nil {
		refused.wait = time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(after); err == nil {
		refused.wait = time.Until(date).Round(time.Second)
	}
	return refused
}

func (b *Backend) explain(err error) error {
	refused := &refusal{}
	errors.As(err, &refused)
	switch status, text := refused.status, refused.Message; {
	case errors.Is(err, context.Canceled):
		return err
	case errors.Is(err, errWithheld):
		return fmt.Errorf("%s at %s: %w", b.options.Model, b.options.URL, err)
	case refused.Code == "insufficient_quota", status == http.StatusPaymentRequired:
		return fmt.Errorf("the account at %s has no credit left: %w", b.options.URL, err)
	case status == http.StatusRequestEntityTooLarge, status != http.StatusTooManyRequests && contextFull.MatchString(text):
		return fmt.Errorf("%w: %w", model.ErrContextFull, err)
	case status != 0 && (unsupported.MatchString(text) || formats.MatchString(text)):
		return fmt.Errorf("%w: %w", model.ErrUnsupported, err)
	case status == http.StatusNotFound && noModel.MatchString(text):
		return fmt.Errorf("%w %q at %s", model.ErrUnknownModel, b.options.Model, b.options.URL)
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return fmt.Errorf("%s refused the key: %w", b.options.URL, err)
	case status == 0, status >= http.StatusInternalServerError, status == http.StatusTooManyRequests, status == http.StatusRequestTimeout:
		return model.RetryAfter(fmt.Errorf("%w: %s: %w", model.ErrUnavailable, b.options.URL, err), refused.wait)
	default:
		return fmt.Errorf("%s refused the request: %w", b.options.URL, err)
	}
}
