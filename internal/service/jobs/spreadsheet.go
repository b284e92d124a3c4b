package jobs

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/text/unicode/norm"

	"errand/internal/data/extract"
	"errand/internal/data/uploads"
	"errand/internal/engine"
	"errand/internal/run/sheet"
	"errand/internal/store"
	"errand/internal/workflow"
	"errand/internal/workflow/library"
)

// rowsPreviewed is how many rows a SheetPreview has at most.
const rowsPreviewed = 200

// Spreadsheet is a file whose rows are to become a batch.
type Spreadsheet struct {
	Batch
	Name string `json:"name" jsonschema:"The file's, which ends in .csv, .tsv or .xlsx"`
	Data []byte `json:"data" jsonschema:"Its bytes in base 64"`

	Encoding string `json:"encoding,omitempty" jsonschema:"The file's, if it is not UTF-8"`
	Sheet    string `json:"sheet,omitempty" jsonschema:"The workbook's sheet"`
	Decimal  string `json:"decimal,omitempty" jsonschema:"The decimal mark, a point or a comma"`
	Dates    string `json:"dates,omitempty" jsonschema:"The order of its dates, dmy or mdy"`

	Files []string `json:"files,omitempty" jsonschema:"The keys of kept files, which its cells call by their names"`

	Columns map[string]string `json:"columns,omitempty" jsonschema:"The column for a parameter, or an empty text for none; by default the closest name"`
	Params  map[string]any    `json:"params,omitempty" jsonschema:"Values for all rows"`
	Again   bool              `json:"again,omitempty" jsonschema:"Do the rows too that an earlier batch has done"`
}

// SheetPreview is what would come of a Spreadsheet.
type SheetPreview struct {
	Headers []string          `json:"headers"`
	Columns map[string]string `json:"columns" jsonschema:"The column of each parameter"`
	// Problem is why it cannot begin. There are no rows then.
	Problem string   `json:"problem,omitempty"`
	Notes   []string `json:"notes,omitempty" jsonschema:"What of the file is left out"`

	Ready      int `json:"ready"`
	Bad        int `json:"bad"`
	DoneBefore int `json:"done_before"`
	// Rows has the bad ones first.
	Rows  []PreviewRow   `json:"rows"`
	First map[string]any `json:"first,omitempty" jsonschema:"The parameters of the first row that is ready"`
}

// PreviewRow is a row of the file.
type PreviewRow struct {
	Row        int            `json:"row"`
	Params     map[string]any `json:"params"`
	Error      string         `json:"error,omitempty"`
	DoneBefore bool           `json:"done_before,omitempty"`

	stored store.Row
}

// Preview reads a spreadsheet, and begins nothing.
func (q *Queue) Preview(ctx context.Context, e *engine.Engine, file Spreadsheet) (SheetPreview, error) {
	preview, err := q.read(ctx, e, &file)
	urgency := func(row PreviewRow) int {
		return slices.Index([]bool{row.Error != "", !row.DoneBefore, true}, true)
	}
	slices.SortStableFunc(preview.Rows, func(a, b PreviewRow) int { return urgency(a) - urgency(b) })
	preview.Rows = preview.Rows[:min(len(preview.Rows), rowsPreviewed)]
	return preview, err
}

// AddSpreadsheet makes a batch of a spreadsheet's rows. A bad one is kept, and waits for the person to put it right.
func (q *Queue) AddSpreadsheet(ctx context.Context, e *engine.Engine, file Spreadsheet) (int64, error) {
	preview, err := q.read(ctx, e, &file)
	switch {
	case err != nil:
		return 0, err
	case preview.Problem != "":
		return 0, BadInput{errors.New(preview.Problem)}
	case preview.Ready+preview.Bad == 0:
		return 0, badInput("every row of %s has been done before", file.Name)
	}
	var rows []store.Row
	for _, row := range preview.Rows {
		if !row.DoneBefore {
			row.stored.Number = row.Row
			rows = append(rows, row.stored)
		}
	}
	return q.keepBatch(ctx, e, file.Batch, rows)
}

func (file *Spreadsheet) table(w *workflow.Workflow) (*extract.Table, error) {
	spelling, err := extract.ParseSpelling(file.Decimal, file.Dates)
	if err != nil {
		return nil, err
	}
	options := extract.LoadOptions{Encoding: file.Encoding, Sheet: file.Sheet, Expect: w.ColumnNames(nil), Spelling: spelling}
	table, err := extract.Parse(file.Data, file.Name, options)
	if err == nil && (len(table.Rows) == 0 || len(table.Rows) > MaxRows) {
		return nil, badInput("a batch has from 1 to %d rows, not %d", MaxRows, len(table.Rows))
	}
	return table, err
}

func pathsByName(folder uploads.Folder, keys []string) (map[string]string, error) {
	files, err := folder.Find(keys...)
	paths := map[string]string{}
	for _, file := range files {
		name := norm.NFC.String(file.Name)
		if other := paths[name]; other != "" && other != file.Path {
			return nil, fmt.Errorf("two different files are called %q: rename one", name)
		}
		paths[name] = file.Path
	}
	return paths, err
}

func (q *Queue) read(ctx context.Context, e *engine.Engine, file *Spreadsheet) (SheetPreview, error) {
	plan, err := file.check(ctx, e)
	if err != nil {
		return SheetPreview{}, err
	}
	table, err := file.table(plan.Workflow)
	if err != nil {
		return SheetPreview{}, BadInput{err}
	}
	if table.Files, err = pathsByName(e.Uploads(), file.Files); err != nil {
		return SheetPreview{}, BadInput{err}
	}
	preview := SheetPreview{Headers: table.Columns, Columns: plan.Suggest(table), Notes: table.Notes, Rows: []PreviewRow{}}
	maps.Copy(preview.Columns, file.Columns)
	read, err := sheet.New(plan.Workflow, sheet.Order{File: file.Name, Map: preview.Columns}, table, file.Params)
	if read == nil { // the faults of single rows are in those rows
		preview.Problem = err.Error()
		return preview, nil
	}
	done := map[string]int{}
	if !file.Again && len(plan.Effects) > 0 {
		if done, err = q.rowsTaken(ctx, plan.Ref()); err != nil {
			return SheetPreview{}, err
		}
	}
	for i, row := range read.Rows {
		one := previewOf(plan, row, file.Params)
		one.Row = table.Lines[i]
		isStatedOver := row.Earlier && !file.Again // in a file of results
		if key := one.stored.Params; isStatedOver || done[key] > 0 {
			done[key]--
			one.Error, one.DoneBefore = "", true
		}
		preview.add(one)
	}
	return preview, nil
}

func previewOf(plan *library.Plan, row *sheet.Row, shared map[string]any) PreviewRow {
	one := PreviewRow{Params: map[string]any{}}
	maps.Copy(one.Params, shared)
	maps.Copy(one.Params, row.Own)
	err := row.Err
	if err == nil {
		one.stored, err = rowFor(plan, one.Params)
	}
	if at, ok := errors.AsType[*workflow.Error](err); ok {
		err = at.Err // the row has its number
	}
	if err != nil {
		one.Error, one.stored = err.Error(), badRow(one.Params, err.Error())
	}
	return one
}

func (p *SheetPreview) add(row PreviewRow) {
	p.Rows = append(p.Rows, row)
	switch {
	case row.DoneBefore:
		p.DoneBefore++
	case row.Error != "":
		p.Bad++
	default:
		if p.Ready++; p.First == nil {
			p.First = row.Params
		}
	}
}

// rowsTaken counts, by their parameters, the rows of a workflow's batches that have had their effect, may have, or are still to.
func (q *Queue) rowsTaken(ctx context.Context, ref string) (map[string]int, error) {
	batches, err := q.Batches(ctx, store.Page{})
	if err != nil {
		return nil, err
	}
	taken := map[string]int{}
	for _, batch := range batches {
		if batch.Workflow != ref {
			continue
		}
		rows, err := q.Store.Rows(ctx, batch.ID)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			if state, _ := stateOf(row); !state.Fixable {
				taken[row.Params]++
			}
		}
	}
	return taken, nil
}
