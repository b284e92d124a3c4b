package watch

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"errand/internal/data/extract"
)

var figure = regexp.MustCompile(`-?\d+(?:[.,'\x{a0}\x{202f}]\d+)*[万亿]?`)

// texts has the lines or the rows.
func (s Sight) texts() (texts []string) {
	for _, line := range s.Lines {
		texts = append(texts, line.Text)
	}
	if s.Table != nil {
		for _, row := range s.Table.Rows {
			texts = append(texts, strings.Join(row, " | "))
		}
	}
	return texts
}

func (s Sight) value() string { return figure.FindString(strings.Join(s.texts(), "\n")) }

// holds puts the watch's rule to a table of one row, so that it reads numbers as every other rule does.
func (s Spec) holds(look Sight, previous string, c change) (bool, error) {
	texts := look.texts()
	facts := &extract.Table{
		Columns: []string{"value", "previous", "text", "added", "removed", "count"},
		Rows: [][]string{{
			look.value(), previous, strings.Join(texts, "\n"),
			strings.Join(c.added, "\n"), strings.Join(c.removed, "\n"), strconv.Itoa(len(texts)),
		}},
	}
	matching, err := facts.Matching(s.When, time.Now())
	return len(matching) > 0, err
}
