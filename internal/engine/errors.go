package engine

import (
	"errors"

	"errand/agent"
)

// failureCause is the error behind a report, and those parts of it that may be handed out.
type failureCause struct {
	whole error
	safe  []error
}

func (s *Session) causeOf(err error) *failureCause {
	safe, _ := s.withoutSecrets(err)
	return &failureCause{err, safe}
}

// withoutSecrets returns the outermost errors of a tree under which no message has a secret, and whether that is all of it.
func (s *Session) withoutSecrets(err error) (safe []error, all bool) {
	if err == nil {
		return nil, true
	}
	wrapped := []error{errors.Unwrap(err)}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		wrapped = joined.Unwrap()
	}
	all = !s.hasSecret(err)
	for _, inner := range wrapped {
		parts, whole := s.withoutSecrets(inner)
		safe, all = append(safe, parts...), all && whole
	}
	if all {
		return []error{err}, true
	}
	return safe, false
}

// ErrorOf is nil for a session's report of a task that is done, and otherwise has the report's message.
// errors.Is finds any cause. errors.As and unwrapping reach only those whose messages have no secret.
func ErrorOf(report Report) error {
	if report.Status == agent.Done {
		return nil
	}
	return &reportError{report.Error, report.cause}
}

type reportError struct {
	message string
	cause   *failureCause
}

func (e *reportError) Error() string        { return e.message }
func (e *reportError) Is(target error) bool { return errors.Is(e.cause.whole, target) }
func (e *reportError) Unwrap() []error      { return e.cause.safe }
