package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"errand/internal/guard"
	"errand/tool"
)

// barInterval is how often a progress bar is drawn.
const barInterval = 200 * time.Millisecond

// terminal is the person's side of a command: progress and questions on standard error,
// answers on standard input.
type terminal struct {
	stdin  io.Reader
	stderr io.Writer
	// attended is true when a person can answer.
	attended bool
	lines    func() <-chan string

	midLine bool
	bar     *progressbar.ProgressBar
	barName string
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func newTerminal(stdin io.Reader, stderr io.Writer) *terminal {
	t := &terminal{stdin: stdin, stderr: stderr, attended: isTerminal(stdin)}
	t.lines = sync.OnceValue(func() <-chan string { // one reader, so that Ctrl-C at a prompt loses no later line
		lines := make(chan string)
		go func() {
			defer close(lines)
			for reader := bufio.NewReader(stdin); ; {
				line, err := reader.ReadString('\n')
				if line != "" {
					lines <- strings.TrimSpace(line)
				}
				if err != nil {
					return
				}
			}
		}()
		return lines
	})
	return t
}

// printable removes the control characters with which text from a page or a model could
// drive the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, text)
}

// say writes a line of progress.
func (t *terminal) say(text string) {
	t.endLine()
	fmt.Fprintln(t.stderr, printable(text))
}

// stream writes a piece of a line.
func (t *terminal) stream(text string) {
	fmt.Fprint(t.stderr, printable(text))
	t.midLine = !strings.HasSuffix(text, "\n")
}

func (t *terminal) endLine() {
	if t.midLine {
		fmt.Fprintln(t.stderr)
	}
	t.midLine, t.bar, t.barName = false, nil, ""
}

// progress draws a bar, or without a terminal writes a line for each new piece of work.
func (t *terminal) progress(what string, done, total int64) {
	if what != t.barName {
		if total > 0 && isTerminal(t.stderr) {
			t.endLine()
			t.bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(t.stderr), progressbar.OptionSetDescription(printable(what)),
				progressbar.OptionShowBytes(true), progressbar.OptionShowCount(), progressbar.OptionSetWidth(20), progressbar.OptionThrottle(barInterval))
			t.midLine = true
		} else {
			t.say(what)
		}
		t.barName = what
	}
	if t.bar != nil {
		_ = t.bar.Set64(done)
	}
}

// prompt asks for a line. The error is io.EOF at the end of the input.
func (t *terminal) prompt(ctx context.Context, question string) (string, error) {
	t.endLine()
	t.stream(question)
	select {
	case line, open := <-t.lines():
		if !open {
			return "", io.EOF
		}
		t.midLine = !t.attended // a terminal has echoed the line's end
		return line, nil
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

func isYes(answer string) bool {
	answer = strings.ToLower(answer)
	return answer == "y" || answer == "yes" || answer == "是"
}

// ask is the gate's question. Piped input is no person, and so no consent.
func (t *terminal) ask(ctx context.Context, intent tool.Intent) (guard.Answer, error) {
	if !t.attended {
		return guard.Nobody, nil
	}
	choices := "y = yes, n = no"
	if guard.Grantable(intent.Effect) {
		choices = "y = once, a = for this run, n = no"
	}
	t.say(fmt.Sprintf("errand wants to %s.", intent.Summary))
	answer, err := t.prompt(ctx, fmt.Sprintf("Allow this (%s)? [%s] ", intent.Effect, choices))
	switch {
	case errors.Is(err, io.EOF):
		return guard.Nobody, nil
	case err != nil:
		return guard.No, err
	case isYes(answer):
		return guard.Once, nil
	case strings.EqualFold(answer, "a") && guard.Grantable(intent.Effect):
		return guard.ForRun, nil
	}
	return guard.No, nil
}
