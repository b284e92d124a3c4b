package openai

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"time"

	sdk "github.com/sashabaranov/go-openai"

	"errand/model"
)

// The protocol has no codes for these failures that all servers share, so their words decide.
var (
	contextFull = regexp.MustCompile(`(?i)context[ _](length|size|window)|prompt is too long|too many tokens`)
	unsupported = regexp.MustCompile(`(?i)response_format|json_schema|support tools|tool.choice|tools param|function tools|'tools'|thought_signature|reasoning_content`)
	sampling    = regexp.MustCompile(`(?i)unsupported.*(max_tokens|temperature)|temperature.*(deprecated|not supported)`)
	extras      = regexp.MustCompile(`stream_options|chat_template|logprobs`)
	noModel     = regexp.MustCompile(`(?i)model|deployment`)
)

func refusesSampling(err error) bool {
	return errors.Is(err, sdk.ErrReasoningModelMaxTokensDeprecated) || errors.Is(err, sdk.ErrReasoningModelLimitationsOther) || refuses(err, sampling)
}

func refuses(err error, fields *regexp.Regexp) bool {
	status := statusOf(err)
	return (status == http.StatusBadRequest || status == http.StatusUnprocessableEntity) && fields.MatchString(err.Error())
}

// outOfCredit tells a 429 that will not pass from one that will.
func outOfCredit(err error) bool {
	refusal, ok := errors.AsType[*sdk.APIError](err)
	return ok && refusal.Code == "insufficient_quota"
}

func statusOf(err error) int {
	if refusal, ok := errors.AsType[*sdk.APIError](err); ok {
		return refusal.HTTPStatusCode
	}
	if failure, ok := errors.AsType[*sdk.RequestError](err); ok {
		return failure.HTTPStatusCode
	}
	return 0
}

func (b *Backend) explain(err error) error {
	switch status, text := statusOf(err), err.Error(); {
	case errors.Is(err, context.Canceled):
		return err
	case errors.Is(err, errWithheld), errors.Is(err, sdk.ErrChatCompletionInvalidModel):
		return fmt.Errorf("%s at %s: %w", b.options.Model, b.options.URL, err)
	case outOfCredit(err):
		return fmt.Errorf("the account at %s has no credit left: %w", b.options.URL, err)
	case status == http.StatusRequestEntityTooLarge, status != http.StatusTooManyRequests && contextFull.MatchString(text):
		return fmt.Errorf("%w: %w", model.ErrContextFull, err)
	case errors.Is(err, sdk.ErrReasoningToolsRequireResponses), status != 0 && unsupported.MatchString(text):
		return fmt.Errorf("%w: %w", model.ErrUnsupported, err)
	case status == http.StatusNotFound && noModel.MatchString(text):
		return fmt.Errorf("%w %q at %s", model.ErrUnknownModel, b.options.Model, b.options.URL)
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return fmt.Errorf("%s refused the key: %w", b.options.URL, err)
	case status == 0, status >= http.StatusInternalServerError, status == http.StatusTooManyRequests, status == http.StatusRequestTimeout:
		return fmt.Errorf("%w: %s: %w", model.ErrUnavailable, b.options.URL, err)
	default:
		return fmt.Errorf("%s refused the request: %w", b.options.URL, err)
	}
}

// waitReader is an HTTP client that notes how long a server asks to be left alone, since the
// API's client keeps no header of a refusal.
type waitReader struct{}

type waitKey struct{}

// noteWait returns a context whose requests leave that time in wait.
func noteWait(ctx context.Context, wait *time.Duration) context.Context {
	return context.WithValue(ctx, waitKey{}, wait)
}

func (waitReader) Do(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultClient.Do(request)
	if wait, wanted := request.Context().Value(waitKey{}).(*time.Duration); wanted && err == nil {
		after := response.Header.Get("Retry-After") // seconds or a date: RFC 9110, section 10.2.3
		if seconds, err := strconv.ParseUint(after, 10, 32); err == nil {
			*wait = time.Duration(seconds) * time.Second
		}
		if date, err := http.ParseTime(after); err == nil {
			*wait = time.Until(date).Round(time.Second)
		}
	}
	return response, err
}
