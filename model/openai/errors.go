package openai

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"

	sdk "github.com/sashabaranov/go-openai"

	"errand/model"
)

// The protocol has no codes for these failures that all servers share, so their words decide.
var (
	contextFull = regexp.MustCompile(`(?i)context[ _](length|size|window)|prompt is too long|too many tokens`)
	unsupported = regexp.MustCompile(`(?i)response_format|json_schema|support tools|tool.choice|tools param`)
	sampling    = regexp.MustCompile(`(?i)unsupported.*(max_tokens|temperature)|temperature.*(deprecated|not supported)`)
	noModel     = regexp.MustCompile(`(?i)model|deployment`)
)

func refusesSampling(err error) bool {
	return errors.Is(err, sdk.ErrReasoningModelMaxTokensDeprecated) || errors.Is(err, sdk.ErrReasoningModelLimitationsOther) ||
		statusOf(err) == http.StatusBadRequest && sampling.MatchString(err.Error())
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
	case contextFull.MatchString(text):
		return fmt.Errorf("%w: %w", model.ErrContextFull, err)
	case status != 0 && unsupported.MatchString(text):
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
