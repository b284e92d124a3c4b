//go:build !js

package extract

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
	"golang.org/x/net/html/charset"
)

// book is a workbook that is being read. The library gives its styles, and streams its cells' values. It tells a
// cell's type and format only with the whole sheet in memory, so those are streamed from the sheet's XML here.
type book struct {
	*excelize.File
	archive *zip.Reader
	// customFormats holds the workbook's own formats by their numbers, and formats all that cells have used.
	customFormats map[int]string
	formats       map[int]*numberFormat
	from1904      bool
	// cells and text count what has been read, since a few bytes can stand for many cells or much text.
	cells, text int
}

// worksheet is a sheet as it is stored.
type worksheet struct {
	sheet
	// facts has an entry for each cell of the rows.
	facts [][]cellFacts
}

// cellFacts say how to read a cell's stored value.
type cellFacts struct {
	// format is nil for a place with no cell.
	format              *numberFormat
	kind                cellKind
	isFormula, hasValue bool
}

type cellKind uint8

const (
	numberCell cellKind = iota
	textCell
	truthCell
	errorCell
	dateCell
)

// cellKinds are those of ECMA-376 part 1, 18.18.11. A cell that names none holds a number.
var cellKinds = map[string]cellKind{
	"s": textCell, "str": textCell, "inlineStr": textCell, "b": truthCell, "e": errorCell, "d": dateCell,
}

var errText = fmt.Errorf("it holds more than %d MB of text: split it", MaxFile>>20)

// readWorkbook returns the sheets that are in sight, or else only the one that options name.
// Those that it does not read have a name and no rows.
func readWorkbook(data []byte, options LoadOptions) ([]sheet, error) {
	b, err := openBook(data)
	if err != nil {
		return nil, err
	}
	defer b.Close()
	var sheets []sheet
	for _, name := range b.GetSheetList() {
		isVisible, _ := b.GetSheetVisible(name)
		s := sheet{name: name}
		if options.names(name) || options.Sheet == "" && isVisible {
			if s, err = b.readSheet(name, options.Decimal); err != nil {
				return nil, err
			}
		}
		s.isHidden = !isVisible
		sheets = append(sheets, s)
	}
	return sheets, nil
}

func openBook(data []byte) (*book, error) {
	file, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxUnpacked})
	if err != nil && strings.Contains(err.Error(), "unzip size") { // the library has no value for this error
		return nil, fmt.Errorf("it unpacks to more than %d MB: split it", maxUnpacked>>20)
	}
	archive, unzipped := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err == nil && unzipped != nil {
		err = errors.Join(unzipped, file.Close())
	}
	if err != nil {
		return nil, fmt.Errorf("it is not a workbook that can be read (%w): "+
			"it may be damaged, have a password, or be an old .xls; save it again as .xlsx", err)
	}
	properties, _ := file.GetWorkbookProps()
	from1904 := properties.Date1904 != nil && *properties.Date1904
	b := &book{File: file, archive: archive, from1904: from1904}
	b.customFormats, b.formats = map[int]string{}, map[int]*numberFormat{}
	if file.Styles != nil && file.Styles.NumFmts != nil {
		for _, custom := range file.Styles.NumFmts.NumFmt {
			b.customFormats[custom.NumFmtID] = custom.FormatCode
		}
	}
	return b, nil
}

func (b *book) readSheet(name, decimal string) (sheet, error) {
	w := &worksheet{sheet: sheet{name: name, faults: map[place]fault{}}}
	err := b.readValues(w)
	if err == nil && w.rows != nil {
		err = b.readFacts(w)
	}
	if err == nil {
		err = b.present(w, decimal)
	}
	if err != nil && !errors.Is(err, errCells) && !errors.Is(err, errText) {
		err = fmt.Errorf("its sheet %q is damaged: %w", name, err)
	}
	return w.sheet, err
}

// readValues reads a sheet's rows as they are stored, up to the last that holds anything.
func (b *book) readValues(w *worksheet) error {
	rows, err := b.Rows(w.name)
	if err != nil {
		return err
	}
	defer rows.Close()
	for number, widest, used := 1, 0, 0; rows.Next(); number++ {
		row, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return err
		}
		if len(row) == 0 {
			continue
		}
		for _, text := range row {
			b.text += len(text)
		}
		b.cells -= widest * used // a table is as wide in all its rows
		widest, used = max(widest, len(row)), used+1
		b.cells += widest*used + number - 1 - len(w.rows)
		if err := b.checkSize(); err != nil {
			return err
		}
		w.rows = append(w.rows, make([][]string, number-1-len(w.rows))...)
		w.rows = append(w.rows, row)
	}
	for r := range w.rows {
		w.lines = append(w.lines, r+1)
	}
	return rows.Error()
}

func (b *book) checkSize() error {
	if b.cells > maxCells {
		return errCells
	}
	if b.text > MaxFile {
		return errText
	}
	return nil
}

// readFacts reads the types and formats of a sheet's cells, and what in it is hidden or merged.
func (b *book) readFacts(w *worksheet) error {
	part, err := b.sheetPart(w.name)
	if err != nil {
		return err
	}
	w.facts, w.hiddenRows = make([][]cellFacts, len(w.rows)), map[int]bool{}
	for r, row := range w.rows {
		w.facts[r] = make([]cellFacts, len(row))
	}
	var line, column int
	var facts *cellFacts
	return b.scan(part, func(e element) (err error) {
		switch e.Name.Local {
		case "col":
			if e.isHidden("width") {
				columns := area{left: atoi(e.attr("min")) - 1, right: atoi(e.attr("max")) - 1}
				w.hiddenColumns = append(w.hiddenColumns, columns)
			}
		case "row":
			line, column, facts = max(line+1, atoi(e.attr("r"))), 0, nil
			if e.isHidden("ht") {
				w.hiddenRows[line] = true
			}
		case "c":
			previous := column
			if column++; e.attr("r") != "" {
				column, _, err = excelize.CellNameToCoordinates(e.attr("r"))
			}
			if err == nil && column <= previous {
				return fmt.Errorf("the cells of row %d are out of order", line)
			}
			if facts = nil; err == nil && 0 < line && line <= len(w.facts) && column <= len(w.facts[line-1]) {
				facts = &w.facts[line-1][column-1]
				*facts = cellFacts{format: b.format(atoi(e.attr("s"))), kind: cellKinds[e.attr("t")]}
			}
		case "f":
			if facts != nil {
				facts.isFormula = true
			}
		case "v", "is":
			if facts != nil {
				facts.hasValue = true
			}
		case "extLst": // the last part, which has elements of the same names
			facts = nil
		case "mergeCell":
			if merged, isArea := parseArea(e.attr("ref")); isArea {
				w.merged = append(w.merged, merged)
			}
		}
		return err
	})
}

func parseArea(reference string) (area, bool) {
	from, to, _ := strings.Cut(reference, ":")
	left, top, first := excelize.CellNameToCoordinates(from)
	right, bottom, second := excelize.CellNameToCoordinates(to)
	return area{top: top - 1, bottom: bottom - 1, left: left - 1, right: right - 1}, first == nil && second == nil
}

// format returns the number format of a style.
func (b *book) format(style int) *numberFormat {
	if b.Styles == nil || b.Styles.CellXfs == nil || style < 0 || style >= len(b.Styles.CellXfs.Xf) {
		return &numberFormat{}
	}
	id := 0
	if given := b.Styles.CellXfs.Xf[style].NumFmtID; given != nil {
		id = *given
	}
	if b.formats[id] == nil {
		b.formats[id] = parseNumberFormat(cmp.Or(b.customFormats[id], builtInFormat(id)))
	}
	return b.formats[id]
}

// sheetPart finds a sheet's file in the archive.
func (b *book) sheetPart(name string) (string, error) {
	main, err := b.related("", func(e element) bool { return strings.HasSuffix(e.attr("Type"), "/officeDocument") })
	if err != nil {
		return "", err
	}
	id := ""
	for _, listed := range b.WorkBook.Sheets.Sheet {
		if listed.Name == name {
			id = listed.ID
		}
	}
	return b.related(main, func(e element) bool { return e.attr("Id") == id })
}

// related follows one of a file's relationships to another file of the archive. The empty name is the archive's own.
func (b *book) related(part string, isWanted func(element) bool) (target string, err error) {
	folder, name := path.Split(part)
	err = b.scan(folder+"_rels/"+name+".rels", func(e element) error {
		if e.Name.Local == "Relationship" && isWanted(e) {
			target = strings.ReplaceAll(e.attr("Target"), `\`, "/")
		}
		return nil
	})
	if absolute, is := strings.CutPrefix(target, "/"); is {
		return absolute, err
	}
	return path.Join(folder, target), err
}

// scan visits the elements of a file of the archive.
func (b *book) scan(part string, visit func(element) error) error {
	for _, file := range b.archive.File {
		if !strings.EqualFold(strings.ReplaceAll(file.Name, `\`, "/"), part) {
			continue
		}
		content, err := file.Open()
		if err != nil {
			return err
		}
		return errors.Join(scanXML(content, visit), content.Close())
	}
	return fmt.Errorf("%s is missing", part)
}

func scanXML(content io.Reader, visit func(element) error) error {
	decoder := xml.NewDecoder(content)
	decoder.CharsetReader = charset.NewReaderLabel
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if start, isStart := token.(xml.StartElement); isStart {
			err = visit(element(start))
		}
		if err != nil {
			return err
		}
	}
}

type element xml.StartElement

func (e element) attr(name string) string {
	for _, attr := range e.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

// isHidden is true for a row or a column that is hidden, filtered out or collapsed, or whose size shows nothing.
func (e element) isHidden(size string) bool {
	const leastInSight = 0.1
	extent, err := strconv.ParseFloat(cmp.Or(e.attr(size), "1"), 64)
	return e.attr("hidden") == "1" || e.attr("hidden") == "true" || err == nil && extent < leastInSight
}
