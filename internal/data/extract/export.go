package extract

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"unicode/utf8"
)

var encoders = map[string]func(*Table) ([]byte, error){
	".csv":   func(t *Table) ([]byte, error) { return t.delimited(',') },
	".tsv":   func(t *Table) ([]byte, error) { return t.delimited('\t') },
	".json":  func(t *Table) ([]byte, error) { return t.objects("[\n", ",\n", "\n]\n"), nil },
	".jsonl": func(t *Table) ([]byte, error) { return t.objects("", "\n", "\n"), nil },
	".xlsx":  (*Table).workbook,
	".md":    func(t *Table) ([]byte, error) { return []byte(t.Markdown() + "\n"), nil },
}

// CheckFormat returns an error unless a table can be written to a file of that name.
func CheckFormat(name string) error {
	if encoders[strings.ToLower(filepath.Ext(name))] == nil {
		return fmt.Errorf("%s names no format: end it in .csv, .tsv, .json, .jsonl, .xlsx or .md", name)
	}
	return nil
}

// Encode writes the table in the format of the name's extension.
func (t *Table) Encode(name string) ([]byte, error) {
	if err := CheckFormat(name); err != nil {
		return nil, err
	}
	return encoders[strings.ToLower(filepath.Ext(name))](t)
}

var (
	formulaStart = regexp.MustCompile(`^[\s\x{3000}]*[=+\-@＝＋－＠]`)
	negative     = regexp.MustCompile(`^-[$€£¥]?(\d[\d., ]*|\.\d+)([eE][-+]?\d+)?(%| ?[$€£¥元])?$`)
)

// escapeFormula puts an apostrophe before a text that a spreadsheet would take for a formula.
func escapeFormula(text string) string {
	if formulaStart.MatchString(text) && !negative.MatchString(text) {
		return "'" + text
	}
	return text
}

func (t *Table) delimited(separator rune) ([]byte, error) {
	var out bytes.Buffer
	writer := csv.NewWriter(&out)
	if writer.Comma = separator; separator == ',' && t.Semicolons {
		writer.Comma = ';'
	}
	cells := make([]string, len(t.Columns))
	for _, row := range append([][]string{t.Columns}, t.Rows...) {
		for i, cell := range row {
			cells[i] = escapeFormula(cell)
		}
		if err := writer.Write(cells); err != nil {
			return nil, err
		}
	}
	if writer.Flush(); utf8.RuneCount(out.Bytes()) != out.Len() {
		return append([]byte("\ufeff"), out.Bytes()...), nil // without it, Excel takes the text for the system's legacy encoding
	}
	return out.Bytes(), nil
}

// objects writes each row as a JSON object with its keys in the order of the columns.
func (t *Table) objects(before, between, after string) []byte {
	out := bytes.NewBufferString(before)
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	write := func(lead, text string) {
		out.WriteString(lead)
		_ = encoder.Encode(text) // a text always encodes
		out.Truncate(out.Len() - 1)
	}
	for r, row := range t.Rows {
		if r > 0 {
			out.WriteString(between)
		}
		for i, cell := range row {
			write([]string{"{", ", "}[min(i, 1)], t.Columns[i])
			write(": ", cell)
		}
		out.WriteString("}")
	}
	if out.Len() > 0 {
		out.WriteString(after)
	}
	return out.Bytes()
}

var markdownText = strings.NewReplacer(`\`, `\\`, "|", `\|`, "<", `\<`, "[", `\[`, "`", "\\`", "*", `\*`, "\r\n", " ", "\n", " ")

// Markdown is the table with its cells as plain text.
func (t *Table) Markdown() string {
	line := func(cells []string) string {
		var out strings.Builder
		for _, cell := range cells {
			out.WriteString("| " + markdownText.Replace(cell) + " ")
		}
		return out.String() + "|"
	}
	lines := []string{line(t.Columns), strings.Repeat("| --- ", len(t.Columns)) + "|"}
	for _, row := range t.Rows {
		lines = append(lines, line(row))
	}
	return strings.Join(lines, "\n")
}
