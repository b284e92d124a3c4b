package openai

import (
	"context"
	"net/http"
	"strconv"
	"time"
)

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
