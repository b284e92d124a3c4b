package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/gen2brain/beeep"
	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"errand/internal/guard"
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

	cutShort bool // the last prompt ended with no line
	midLine  bool
	bar      *progressbar.ProgressBar
	barName  string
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

func (t *terminal) sayf(format string, args ...any) { t.say(fmt.Sprintf(format, args...)) }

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
func (t *terminal) progress(what string, done, total int64) { t.drawBar(what, done, total, true) }

func (t *terminal) drawBar(what string, done, total int64, ofBytes bool) {
	if what != t.barName {
		if total > 0 && isTerminal(t.stderr) {
			t.endLine()
			t.bar = progressbar.NewOptions64(total, progressbar.OptionSetWriter(t.stderr), progressbar.OptionSetDescription(printable(what)),
				progressbar.OptionShowBytes(ofBytes), progressbar.OptionShowCount(), progressbar.OptionSetWidth(20), progressbar.OptionThrottle(barInterval))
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
		t.cutShort = true
		return "", context.Cause(ctx)
	}
}

func isYes(answer string) bool {
	answer = strings.ToLower(answer)
	return answer == "y" || answer == "yes" || answer == "是"
}

// answerKeys are what the person types for each answer.
var answerKeys = map[guard.Answer]string{guard.Once: "y", guard.ForRun: "a", guard.Always: "s", guard.OnlyReads: "r", guard.No: "n"}

// ask puts a question in the terminal. Piped input never counts as consent.
func (t *terminal) ask(ctx context.Context, q guard.Question) (guard.Reply, error) {
	t.discardTyped()
	t.say(q.String())
	fmt.Fprint(t.stderr, "\a")
	if q.Kind == guard.Pick {
		return t.pick(ctx, q.Options)
	}
	prompt := "Your answer (Enter alone to go on, /stop to end the run): "
	if q.Kind == guard.Consent {
		var choices []string
		for _, choice := range q.Choices {
			choices = append(choices, answerKeys[choice]+" = "+string(choice))
		}
		prompt = fmt.Sprintf("Allow this (%s)? [%s] ", q.Effect, strings.Join(choices, ", "))
	}
	answer, err := t.prompt(ctx, prompt)
	chosen := slices.IndexFunc(q.Choices, func(choice guard.Answer) bool { return strings.EqualFold(answer, answerKeys[choice]) })
	switch {
	case errors.Is(err, io.EOF):
		return guard.Reply{}, nil
	case err != nil:
		return guard.Reply{}, err
	case q.Kind != guard.Consent && answer != "/stop":
		return guard.Reply{Answer: guard.Once, Text: answer}, nil
	case isYes(answer):
		return guard.Reply{Answer: guard.Once}, nil
	case chosen >= 0:
		return guard.Reply{Answer: q.Choices[chosen]}, nil
	}
	return guard.Reply{Answer: guard.No}, nil
}

// pick asks again after a slip, since "none of these" ends the run.
func (t *terminal) pick(ctx context.Context, options []string) (guard.Reply, error) {
	for {
		typed, err := t.prompt(ctx, fmt.Sprintf("Which? [1 to %d, n = none of these] ", len(options)))
		if errors.Is(err, io.EOF) {
			return guard.Reply{}, nil
		}
		if err != nil {
			return guard.Reply{}, err
		}
		reply := guard.ReplyByNumber(options, typed)
		if reply.Option > 0 || strings.EqualFold(typed, answerKeys[guard.No]) || typed == "/stop" {
			return reply, nil
		}
	}
}

// discardTyped drops a line that was meant for a question which has closed, so that it cannot answer the next.
func (t *terminal) discardTyped() {
	if t.cutShort {
		select {
		case <-t.lines():
		default:
		}
	}
	t.cutShort = false
}

// notify shows a notice on the desktop. If that fails, the question is still open.
func notify(text string) { _ = showOnDesktop("errand needs you", text) }

func showOnDesktop(title, text string) error {
	desktop.Lock()
	defer desktop.Unlock()
	beeep.AppName = "errand"
	plain := strings.NewReplacer("<", "‹", "&", "＆").Replace // some desktops read markup
	return beeep.Notify(plain(title), plain(text), "")
}

// desktop guards the library's own variables.
var desktop sync.Mutex

// typed returns the lines that have come since the last prompt, and does not wait for any.
func (t *terminal) typed() (lines []string) {
	for {
		select {
		case line, open := <-t.lines():
			if !open {
				return lines
			}
			if line != "" {
				lines = append(lines, line)
			}
		default:
			return lines
		}
	}
}

// addJSON gives commands that list or show something the flag --json.
func (a *app) addJSON(commands ...*cobra.Command) {
	for _, cmd := range commands {
		cmd.Flags().BoolVar(&a.asJSON, "json", false, "print one JSON object")
	}
}

func (a *app) printJSON(value any) error {
	encoder := json.NewEncoder(a.stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// print writes a line of a command's result.
func (a *app) print(format string, args ...any) {
	fmt.Fprintln(a.stdout, strings.TrimRight(printable(fmt.Sprintf(format, args...)), "\n"))
}

// printUnless prints the line that says that a command has succeeded, unless it has failed with err. It returns err.
func (a *app) printUnless(err error, format string, args ...any) error {
	if err == nil {
		a.print(format, args...)
	}
	return err
}

// printList writes rows under a header such as "NAME|SITES", or the line none if there are no rows.
func (a *app) printList(none, header string, rows [][]string) {
	if len(rows) == 0 {
		a.print("%s", none)
		return
	}
	a.printTable(append([][]string{strings.Split(header, "|")}, rows...))
}

// printTable writes rows in columns, each cell on one line.
func (a *app) printTable(rows [][]string) {
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = printable(strings.Join(strings.Fields(cell), " "))
		}
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	_ = table.Flush()
}
