package session

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/extract"
	"errand/internal/guard/secret"
	"errand/tool"
)

// maxPlaces is how many places a notice of masking names.
const maxPlaces = 5

// dots is what a script finds in the place of a secret.
const dots = "••••"

// maskedIn lists the references in a text that errand has put in the place of a value.
func (s *Session) maskedIn(text string) []string {
	if !strings.Contains(text, "{{") {
		return nil
	}
	return slices.DeleteFunc(secret.References.FindAllString(text, -1), func(reference string) bool {
		_, masked := s.secrets.masked.Load(reference)
		return !masked
	})
}

// maskedPlaces gathers where some data has references in the place of values.
type maskedPlaces struct{ references, places []string }

func (m *maskedPlaces) add(references []string, format string, args ...any) {
	if len(references) > 0 {
		m.references, m.places = append(m.references, references...), append(m.places, fmt.Sprintf(format, args...))
	}
}

// notice is empty if there are none.
func (m *maskedPlaces) notice(data string) string {
	if m.places == nil {
		return ""
	}
	places := strings.Join(m.places[:min(len(m.places), maxPlaces)], "; ")
	if more := len(m.places) - maxPlaces; more > 0 {
		places += fmt.Sprintf("; and %d more", more)
	}
	slices.Sort(m.references)
	references := strings.Join(slices.Compact(m.references), " and ")
	return fmt.Sprintf("Masked: %s has %s in the place of a secret's value (%s).", data, references, places)
}

// MaskedLines says in which lines of some data a secret has been masked, or is empty.
func (s *Session) MaskedLines(data, text string) string {
	var found maskedPlaces
	for i, line := range strings.Split(text, "\n") {
		found.add(s.maskedIn(line), "line %d", i+1)
	}
	return found.notice(data)
}

func (s *Session) maskedCells(table *extract.Table) string {
	var found maskedPlaces
	found.add(s.maskedIn(strings.Join(table.Columns, " ")), "the header")
	for i, row := range table.Rows {
		for j, cell := range row[:min(len(row), len(table.Columns))] {
			found.add(s.maskedIn(cell), "row %d, column %q", i+1, table.Columns[j])
		}
	}
	return found.notice("the table")
}

// TakeMasked returns, once, the notices of data in which calls have masked a secret.
func (s *Session) TakeMasked() []string {
	notices := s.secrets.notices
	s.secrets.notices = nil
	return notices
}

// maxNotices bounds those that wait to be taken.
const maxNotices = 20

// secretKeeper is the observer that ends a password typed key by key, and tells of data that masking has changed.
type secretKeeper struct{ *Session }

func (s secretKeeper) AfterCall(ctx context.Context, spec tool.Spec, reply Reply, err error) (Reply, error) {
	call := CallOf(ctx).secrets
	if call.isPasswordKey {
		reply.Text = "Pressed a key of the password."
		return reply, err
	}
	err = cmp.Or(err, s.endKeys(ctx))
	notices := call.notices
	if reply.Table != nil {
		if notice := s.maskedCells(reply.Table); notice != "" {
			notices = []string{notice} // its file has the same
		}
	}
	if s.secrets.dotted.Swap(false) && spec.Effect == tool.Script && strings.Contains(reply.Text, dots) {
		notices = append(notices, "Masked: the script saw "+dots+" in the place of a secret's value.")
	}
	for _, notice := range notices {
		if DriverOf(ctx) != Workflow { // which takes the text for data
			reply.Text += "\n" + notice
		}
		if DriverOf(ctx) != Client {
			s.Host.Progress(notice)
		}
		if len(s.secrets.notices) < maxNotices {
			s.secrets.notices = append(s.secrets.notices, notice)
		}
	}
	return reply, err
}
