package extract

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"errand/internal/data/sense"
)

const (
	// MaxFile is the largest file that is read, in bytes.
	MaxFile = 100 << 20
	// headerSearch is how many rows may stand above the header.
	headerSearch = 30
	// maxColumns is the widest row of a file, as of a spreadsheet.
	maxColumns = 16384
	// maxCells bounds a file's cells, empty ones too, since each takes memory.
	maxCells = 20_000_000
)

var (
	errRows  = fmt.Errorf("it has more than %d rows: split it", MaxRows)
	errCells = fmt.Errorf("it has more than %d cells, counting empty ones: split it, or delete unused rows and columns", maxCells)
)

// LoadOptions say how to read a person's file.
type LoadOptions struct {
	// Encoding is that of a text file with no byte order mark. Empty means UTF-8.
	Encoding string
	// Sheet names a workbook's sheet. Empty means the one that fits Expect best.
	Sheet string
	// Expect names columns by which the header is known.
	Expect []string
	// WithHidden takes hidden and filtered rows too, for a copy of the whole table.
	WithHidden bool
	Spelling
}

// names is true for the sheet that the person has asked for.
func (o LoadOptions) names(sheet string) bool {
	return o.Sheet != "" && sense.Fold(sheet) == sense.Fold(o.Sheet)
}

// ReadFile refuses a file of more than MaxFile bytes.
func ReadFile(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && (info.Size() > MaxFile || !info.Mode().IsRegular()) {
		return nil, fmt.Errorf("%s is not a file of at most %d MB", path, MaxFile>>20)
	}
	return os.ReadFile(path)
}

// Load reads a CSV, TSV or XLSX file as people save it.
func Load(path string, options LoadOptions) (*Table, error) {
	data, err := ReadFile(path)
	if err != nil {
		return nil, err
	}
	t, err := Parse(data, path, options)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return t, nil
}

func isWorkbook(path string) bool {
	return strings.HasPrefix(strings.ToLower(filepath.Ext(path)), ".xls")
}

// Parse is Load for a file that has been read.
func Parse(data []byte, path string, options LoadOptions) (*Table, error) {
	read := readDelimited
	if isWorkbook(path) {
		read = chooseSheet
	}
	s, err := read(data, options)
	if err != nil {
		return nil, err
	}
	if options.WithHidden {
		s.hiddenRows = nil
	}
	if !isWorkbook(path) {
		options.DecimalUnknown = s.name == ";"
	}
	t, err := s.table(filepath.Base(path), options.Expect, !isWorkbook(path))
	if err == nil {
		t.Spelling, t.Semicolons = options.Spelling, options.DecimalUnknown
		t.inferDecimal()
	}
	return t, err
}

func decode(data []byte, name string) (string, error) {
	fallback := encoding.Nop
	if name != "" {
		var err error
		if fallback, err = htmlindex.Get(name); err != nil {
			return "", fmt.Errorf("there is no encoding %q: name one such as gbk, big5 or windows-1252", name)
		}
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(fallback.NewDecoder()), data)
	if err != nil || !utf8.Valid(data) || bytes.ContainsAny(data, "\x00\ufffd") {
		return "", fmt.Errorf("it is not %s text: set encoding to the one that it was saved in, such as gbk, windows-1252 or utf-16le", cmp.Or(name, "UTF-8"))
	}
	return string(data), nil
}

var (
	separatorLine = regexp.MustCompile(`^"?sep=(.)"?\n`)
	// codeFence is what a chat puts around a table.
	codeFence = regexp.MustCompile("(?s)^(\\s*)```\\w*(\n.*\n)```\\s*$")
	lineEnds  = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")
)

// readDelimited returns one sheet, named for the separator that gives the best header.
func readDelimited(data []byte, options LoadOptions) (sheet, error) {
	text, err := decode(data, options.Encoding)
	if err != nil {
		return sheet{}, err
	}
	text, separators := codeFence.ReplaceAllString(lineEnds.Replace(text), "$1$2"), ",;\t|"
	if declared := separatorLine.FindStringSubmatch(text); declared != nil {
		text, separators = "\n"+text[len(declared[0]):], declared[1]
	}
	best, bestScore := ',', -1
	for _, separator := range separators {
		if strings.Count(text, string(separator)) > maxCells {
			return sheet{}, errCells
		}
		top, _ := split(text, separator, 2*headerSearch)
		if _, score := top.header(options.Expect); score > bestScore {
			best, bestScore = separator, score
		}
	}
	const most = MaxRows + headerSearch + 1
	whole, err := split(text, best, most)
	if len(whole.rows) == most {
		err = errRows
	}
	return whole, err
}

// split reads at most so many rows. Below those among which the header may stand, it passes over empty ones.
func split(text string, separator rune, most int) (sheet, error) {
	s, reader := sheet{name: string(separator)}, csv.NewReader(strings.NewReader(text))
	// A quotation mark inside a cell is an inch, as a spreadsheet reads it.
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, true, separator != '\t'
	for len(s.rows) < most {
		from := reader.InputOffset()
		row, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return s, err
		}
		line, _ := reader.FieldPos(0)
		if len(row) > maxColumns {
			// It still counts in the choice of a separator.
			s.rows, s.lines = append(s.rows, row[:maxColumns]), append(s.lines, line)
			return s, fmt.Errorf("line %d has more than %d columns", line, maxColumns)
		}
		if strings.Contains(strings.Join(row, ""), "\n") && strings.Count(text[from:reader.InputOffset()], `"`)%2 == 1 {
			return s, fmt.Errorf("line %d opens a quotation that is not closed", line)
		}
		if len(s.rows) < headerSearch || filled(row) > 0 {
			s.rows, s.lines = append(s.rows, row), append(s.lines, line)
		}
	}
	return s, nil
}

func filled(row []string) (count int) {
	for _, cell := range row {
		if strings.TrimSpace(cell) != "" {
			count++
		}
	}
	return count
}

// nameScore is what a name that is near an expected one adds to a header's score. The name itself adds twice that.
const nameScore = 1000

// header finds the first row with the most expected names, or else the first that is as full as
// the rows usually are. Only that row is given credit for near names. The score is higher for a better fit.
func (s sheet) header(expect []string) (at, score int) {
	var top [][]string
	for row, inSight := 0, 0; row < len(s.rows) && inSight < headerSearch; row++ {
		if top = append(top, s.inSight(row)); !s.hiddenRows[s.lines[row]] {
			inSight++
		}
	}
	widths, usual := map[int]int{}, 0
	for _, row := range top {
		if width := filled(row); width > 0 {
			if widths[width]++; widths[width]*width >= widths[usual]*usual {
				usual = width
			}
		}
	}
	at = slices.IndexFunc(top, func(row []string) bool { return 3*filled(row) > 2*usual })
	firstFull := at
	for i, row := range top {
		if row == nil {
			continue
		}
		found := 0
		for _, name := range expect {
			isNear := func(cell string) bool { return CompareNames(cell, name) > Apart }
			switch {
			case Find(row, name) >= 0:
				found += 2 * nameScore
			case i == firstFull && slices.ContainsFunc(row, isNear):
				found += nameScore
			}
		}
		if found > score {
			at, score = i, found
		}
	}
	return at, score + usual
}

// chooseSheet returns the one sheet of a workbook that has the table.
func chooseSheet(data []byte, options LoadOptions) (sheet, error) {
	sheets, err := readWorkbook(data, options)
	if err != nil {
		return sheet{}, err
	}
	var names []string
	var chosen []sheet
	best := 0
	for _, s := range sheets {
		if names = append(names, s.name); s.isHidden {
			names[len(names)-1] += " (hidden)"
		}
		at, score := s.header(options.Expect)
		score /= nameScore
		if at < 0 || score < best {
			continue
		}
		if score > best {
			chosen, best = nil, score
		}
		chosen = append(chosen, s)
	}
	if len(chosen) != 1 {
		return sheet{}, fmt.Errorf("%d of its sheets hold such a table: set sheet to one of %s", len(chosen), strings.Join(names, ", "))
	}
	return chosen[0], nil
}

// table takes what is under the header and in sight. In a text file, which is strict, a row with more cells than
// the header has a separator where it should not.
func (s sheet) table(source string, expect []string, strict bool) (*Table, error) {
	at, _ := s.header(expect)
	if at < 0 {
		return nil, errors.New("it is empty")
	}
	top, bottom := s.headerRows(at)
	header := s.names(top, bottom, expect)
	used := 0
	for _, row := range s.rows[at:] {
		if used += min(1, len(row)); used*len(header) > maxCells {
			return nil, errCells
		}
	}
	if err := s.spreadMerged(bottom+1, len(header)); err != nil {
		return nil, err
	}
	t := &Table{Source: source, Lines: []int{}}
	places := s.nameColumns(t, header)
	isHeading := s.headings(places)
	var hidden, headings []int
	for r := bottom + 1; r < len(s.rows); r++ {
		if len(s.rows[r]) == 0 {
			continue
		}
		row := append(s.rows[r], make([]string, max(0, len(header)-len(s.rows[r])))...)
		if strict && filled(row[len(header):]) > 0 {
			return nil, fmt.Errorf("line %d has %d cells under a header of %d: put a cell that holds %q in quotation marks", s.lines[r], len(row), len(header), s.name)
		}
		row = pick(row, places)
		for i, cell := range row {
			if row[i] = strings.TrimSpace(cell); strings.HasPrefix(cell, "'") && escapeFormula(cell[1:]) == cell {
				row[i] = cell[1:]
			}
		}
		switch line := s.lines[r]; {
		case filled(row) == 0 || slices.Equal(row, t.Columns):
		case s.hiddenRows[line]:
			hidden = append(hidden, line)
		case isHeading[r]:
			headings = append(headings, line)
		default:
			t.Rows, t.Lines = append(t.Rows, row), append(t.Lines, line)
		}
	}
	if len(t.Rows) > MaxRows {
		return nil, errRows
	}
	if hidden != nil {
		t.Notes = append(t.Notes, hiddenNote(source, hidden))
	}
	if headings != nil {
		t.Notes = append(t.Notes, fmt.Sprintf("Left out of %s as one cell across the table: %s.", source, listRows(headings)))
	}
	return t, nil
}

// nameColumns gives a table the columns that have a name in the header, and returns their places in the sheet.
// A hidden column often holds ids, so it is taken too, unless one in sight has its name.
func (s sheet) nameColumns(t *Table, header []string) (places []int) {
	isHidden, inSight := s.hiddenAmong(len(header)), map[string]bool{}
	for i, name := range header {
		if !isHidden[i] {
			inSight[nameKey(name)] = true
		}
	}
	var hidden []string
	for i, name := range header {
		if name == "" || isHidden[i] && inSight[nameKey(name)] {
			continue
		}
		if places = append(places, i); isHidden[i] {
			hidden = append(hidden, name)
		}
	}
	if hidden != nil {
		names := strings.Join(hidden, ", ")
		t.Notes = append(t.Notes, fmt.Sprintf("Hidden in %s, but read like the other columns: %s.", t.Source, names))
	}
	t.Columns = Distinct(pick(header, places))
	named := map[int]string{}
	for i, place := range places {
		if named[place] = t.Columns[i]; header[place] != t.Columns[i] {
			t.Repeated = append(t.Repeated, header[place])
		}
	}
	t.units, t.faults = map[string]string{}, map[faultyCell]fault{}
	for column, unit := range s.units {
		t.units[named[column]] = unit
	}
	for at, found := range s.faults {
		t.faults[faultyCell{at.line, named[at.column]}] = found
	}
	return places
}
