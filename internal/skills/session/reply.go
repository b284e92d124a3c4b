package session

import (
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/calendar"
	"errand/internal/data/extract"
	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/tool"
)

// Reply is the result of a browser tool. Code reads its fields; a model or a client gets it as text.
type Reply struct {
	// Text says what was done, or is what was read.
	Text string
	// Details come after it: tabs that opened, downloads, and how the page changed or the first rows of a table.
	Details []string
	// Unchanged is true when the call had no effect that could be seen.
	Unchanged bool
	// Needless is true for a step that found its work done already. Text says so.
	Needless bool
	// Changes is the part of Details that describes the page, and NewPage says that it is of another document.
	Changes string
	NewPage bool
	Files   []string
	Images  []tool.Image
	// Table holds all the rows that the call collected or worked on.
	Table *extract.Table
	// ListName is that of the list on the page which they were collected from. Shown has, by row and column, the cells
	// that have an exact time, or another text on the screen.
	ListName string
	Shown    map[[2]int]view.Shown
	// Event is the invitation that it read.
	Event *calendar.Event
	// Trace is what the call did, for the journal. It is there even if the call failed.
	Trace *trace.Trace
}

func (r Reply) String() string {
	return strings.Join(slices.DeleteFunc(append([]string{r.Text}, r.Details...), func(line string) bool { return line == "" }), "\n")
}

// Result is the reply as a registry passes it on.
func (r Reply) Result() tool.Result {
	return tool.Result{Text: r.String(), Unchanged: r.Unchanged, Files: r.Files, Images: r.Images, Value: r}
}

// ReplyOf returns the reply that a result was made of. For a tool that is not the browser's it is empty.
func ReplyOf(result tool.Result) Reply {
	reply, _ := result.Value.(Reply)
	return reply
}

// Count writes a number with its noun, as in "1 row" and "2 rows".
func Count(number int, noun string) string {
	if number == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", number, noun)
}
