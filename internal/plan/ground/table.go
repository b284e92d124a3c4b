package ground

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"errand/internal/data/extract"
	"errand/internal/data/sense"
	"errand/internal/data/terms"
)

// The columns of a table whose rows are whole pages. A cell of LabelsColumn has a label on each line.
const (
	TitleColumn  = "title"
	LabelsColumn = "labels"
	TextColumn   = "text"
)

// maxKinds is the most values of a column that sorts rows into kinds.
const maxKinds = 8

// Table is the records of one kind.
type Table struct {
	extract.Table
	// Name is what the site calls them, or their place.
	Name string
	// Offered has, by column, the values that the site's forms offer. No row need have them.
	Offered map[string][]string
	// Related are the columns whose values name the records of another list.
	Related []string
	// IsMail is true for a mailbox, whose rows are of kinds that no column tells.
	IsMail bool
	// OfPages is true if its rows are whole pages.
	OfPages bool
}

// All lists the numbers of its rows.
func (t *Table) All() []int {
	all := make([]int, len(t.Rows))
	for i := range all {
		all[i] = i
	}
	return all
}

// Cell is empty for a column that the table lacks.
func (t *Table) Cell(row int, column string) string {
	if i := slices.Index(t.Columns, column); i >= 0 {
		return t.Rows[row][i]
	}
	return ""
}

// valuesAt are the labels in a cell, or else its one text.
func (t *Table) valuesAt(row int, column string) []string {
	if t.OfPages && column == LabelsColumn {
		return strings.Split(t.Cell(row, column), "\n")
	}
	return []string{t.Cell(row, column)}
}

// Values lists those of a column, each once.
func (t *Table) Values(column string) (values []string) {
	seen := map[string]bool{"": true}
	for row := range t.Rows {
		for _, value := range t.valuesAt(row, column) {
			if !seen[value] {
				values, seen[value] = append(values, value), true
			}
		}
	}
	return values
}

// possible adds to those the values that a form offers.
func (t *Table) possible(column string) []string {
	values := t.Values(column)
	for _, offered := range t.Offered[column] {
		if !slices.Contains(values, offered) {
			values = append(values, offered)
		}
	}
	return values
}

// telling are the columns that say something about a record.
func (t *Table) telling() []string {
	return slices.DeleteFunc(slices.Clone(t.Columns), func(column string) bool {
		isUnnamed := strings.HasPrefix(column, "column ") && len(t.Rows) > 1
		hasOnlyButtons := isUnnamed && !slices.ContainsFunc(t.All(), func(row int) bool { return t.Cell(row, column) != t.Cell(0, column) })
		return column == "link" || hasOnlyButtons
	})
}

// isFlag is true for a column that says yes or no.
func (t *Table) isFlag(column string) bool {
	values := t.Values(column)
	return len(values) > 0 && !slices.ContainsFunc(values, func(value string) bool { return !isYes(value) && !isNo(value) })
}

// A site says yes or no in a word, a sign or an icon.
var (
	yeses = []string{"true", "yes", "是", "✓", "✔", "✅", "check", "check-circle", "circle-check"}
	noes  = []string{"false", "no", "否", "✗", "✘", "✖", "❌", "times", "xmark", "times-circle", "circle-xmark", "minus-circle"}
)

func isYes(value string) bool { return slices.Contains(yeses, stated(value)) }
func isNo(value string) bool  { return slices.Contains(noes, stated(value)) }

// stated leaves out the name with which an icon's label may begin, as in "paid: true".
func stated(value string) string { return sense.Fold(value[strings.LastIndex(value, ":")+1:]) }

// Truth writes a text that says yes or no as "true" or "false". It is empty for any other.
func Truth(text string) string {
	if isYes(text) || isNo(text) {
		return strconv.FormatBool(isYes(text))
	}
	return ""
}

// IsNumeric is true for a column of amounts.
func (t *Table) IsNumeric(column string) bool {
	values := t.Values(column)
	return len(values) > 0 && !slices.ContainsFunc(values, func(value string) bool { _, ok := t.Figure(column, value); return !ok })
}

var hoursAndMinutes = regexp.MustCompile(`^(\d+):([0-5]\d)$`)

// Figure is the amount in a cell. Under a heading such as Hours, 1:30 is one and a half.
func (t *Table) Figure(column, cell string) (float64, bool) {
	parts := hoursAndMinutes.FindStringSubmatch(cell)
	if parts == nil || !duration.MatchString(column) {
		return Amount(cell)
	}
	hours, _ := Amount(parts[1])
	minutes, _ := strconv.Atoi(parts[2])
	return hours + float64(minutes)/60, true
}

var duration = vocabulary.Regexp(`(?i)^<duration>$`)

// IsMeasure is true for a column of amounts that do not just number the rows.
func (t *Table) IsMeasure(column string) bool {
	isNumbering := slices.Contains([]string{"id", "#", "no", "no.", "number", "编号", "序号"}, sense.Fold(column))
	return t.IsNumeric(column) && !isNumbering
}

// SortsRows is true for a column with a few values that repeat, such as a status.
func (t *Table) SortsRows(column string) bool {
	if t.OfPages {
		return column == LabelsColumn
	}
	values := t.Values(column)
	isWords := len(values) > 0 && !slices.ContainsFunc(values, sense.HasDigit)
	return isWords && !t.isFlag(column) && len(values) <= maxKinds && (len(values) < len(t.Rows) || t.Offered[column] != nil)
}

// NamesRows is true for a column in which nearly every row has a value of its own.
func (t *Table) NamesRows(column string) bool {
	return len(t.Rows) >= maxKinds && 5*len(t.Values(column)) >= 4*len(t.Rows)
}

// wordsOf are those of a whole row.
func (t *Table) wordsOf(row int) terms.Set {
	var texts []string
	for _, column := range t.telling() {
		if cell := t.Cell(row, column); !age.MatchString(cell) {
			texts = append(texts, cell)
		}
	}
	return terms.Of(strings.Join(texts, "\n"))
}

// Title is the cell of a row that has the most words. For a message it has the sender too.
func (t *Table) Title(row int) (title string) {
	if t.OfPages {
		return t.Cell(row, TitleColumn)
	}
	if subject := t.Cell(row, "subject"); subject != "" {
		return strings.TrimPrefix(t.Cell(row, "sender")+": "+subject, ": ")
	}
	for _, column := range t.telling() {
		if cell := t.Cell(row, column); !IsAge(cell) && len(sense.Words(cell)) > len(sense.Words(title)) {
			title = cell
		}
	}
	return title
}

// IsAge is true for a text such as "5 minutes ago", which changes by itself.
func IsAge(cell string) bool {
	return extract.RecentDate(cell, time.Now()) != "" || age.MatchString(cell)
}

var age = regexp.MustCompile(`(?i)^(.{1,20} ago|just now|.{1,8}[秒钟时天周月年]前|刚刚)$`)

// Label names a row for a person or a model.
func (t *Table) Label(row int) string {
	if t.OfPages {
		return t.Cell(row, TitleColumn)
	}
	var texts []string
	for _, column := range t.telling() {
		switch text := t.Cell(row, column); {
		case isYes(text):
			texts = append(texts, column)
		case text != "" && !isNo(text) && !age.MatchString(text) && !isKey(text):
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, ", ")
}

// isKey is true for a long code that only a program reads.
func isKey(text string) bool {
	const least = 15
	return len(text) >= least && sense.HasDigit(text) && !strings.ContainsAny(text, " @.:/") && !terms.HasHan(text)
}

// hasHanIn is true if any of some columns has Chinese in its name or its values.
func (t *Table) hasHanIn(fits func(column string) bool) bool {
	return slices.ContainsFunc(t.Columns, func(column string) bool {
		return terms.HasHan(column) || fits(column) && slices.ContainsFunc(t.Values(column), terms.HasHan)
	})
}
