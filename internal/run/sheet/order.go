// Package sheet keeps the books when a workflow is run for each row of a spreadsheet or of a list: which rows there
// are, which of them earlier runs have done, what has come of each, and the table of results. It knows no browser.
package sheet

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"errand/internal/data/extract"
	"errand/internal/guard/secret"
	"errand/internal/guard/site"
	"errand/internal/workflow"
	"errand/tool"
)

// Order says which rows to run a workflow for. It has one of File, URL and Workflow. Its JSON is a stored format.
type Order struct {
	File     string `json:"file,omitempty" jsonschema:"A CSV, TSV or XLSX file that has the rows; not over HTTP"`
	Encoding string `json:"encoding,omitempty" jsonschema:"The file's, if it is not UTF-8"`
	Sheet    string `json:"sheet,omitempty" jsonschema:"The workbook's sheet"`

	URL    string `json:"url,omitempty" jsonschema:"A page whose table or list has the rows"`
	Target string `json:"target,omitempty" jsonschema:"CSS selector of that list; by default the main one"`

	Workflow string         `json:"workflow,omitempty" jsonschema:"A workflow that collects the rows"`
	Params   map[string]any `json:"params,omitempty" jsonschema:"That workflow's parameters"`

	Decimal string            `json:"decimal,omitempty" jsonschema:"The decimal mark of the rows, a point or a comma"`
	Dates   string            `json:"dates,omitempty" jsonschema:"The order of their dates, dmy or mdy"`
	Where   string            `json:"where,omitempty" jsonschema:"A rule for the rows to take"`
	Map     map[string]string `json:"map,omitempty" jsonschema:"The column for a parameter, where their names differ"`
	Key     []string          `json:"key,omitempty" jsonschema:"Columns that tell the rows apart; each key is done once"`
	Again   bool              `json:"again,omitempty" jsonschema:"Do the rows that earlier runs have done too"`
	OnlyNew bool              `json:"only_new,omitempty" jsonschema:"Leave them out, even if the other rows have changed"`
	Results string            `json:"results,omitempty" jsonschema:"The file for the results; not over HTTP"`
}

// Check refuses an order that cannot be carried out, and completes its address and its paths.
func (o *Order) Check() (err error) {
	o.URL = tool.CompleteURL(o.URL)
	switch sources := min(len(o.File), 1) + min(len(o.URL), 1) + min(len(o.Workflow), 1); {
	case sources != 1:
		return errors.New("say where the rows come from: one file, one page or one workflow")
	case o.URL != "" && site.Of(o.URL) == "":
		return fmt.Errorf("%q is not a web address", o.URL)
	case o.Target != "" && o.URL == "":
		return errors.New("a target is for a list on a page")
	case len(o.Params) > 0 && o.Workflow == "":
		return errors.New("parameters of the list are for a workflow that collects it")
	case o.Again && o.OnlyNew:
		return errors.New("rows that are done are either done again or left out, not both")
	case o.Results != "" && !IsTable(o.Results):
		return fmt.Errorf("%s could not be read back as rows: end its name in .csv, .tsv or .xlsx", o.Results)
	}
	for _, path := range []*string{&o.File, &o.Results} {
		if *path != "" && err == nil {
			*path, err = filepath.Abs(*path)
		}
	}
	_, misspelt := extract.ParseSpelling(o.Decimal, o.Dates)
	return errors.Join(err, misspelt)
}

// IsTable is true for the name of a file that rows can be written to, and read from again.
func IsTable(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".csv" || extension == ".tsv" || extension == ".xlsx"
}

// Source names where the rows come from.
func (o Order) Source() string {
	if o.File != "" {
		return filepath.Base(o.File)
	}
	return cmp.Or(secret.HideLogins(o.URL), o.Workflow)
}

// Load reads the order's file for a workflow.
func (o Order) Load(w *workflow.Workflow) (*extract.Table, error) {
	options := extract.LoadOptions{Encoding: o.Encoding, Sheet: o.Sheet, Expect: w.ColumnNames(o.Map)}
	options.Decimal, options.Dates = o.Decimal, o.Dates
	table, err := extract.Load(o.File, options)
	if err == nil && len(table.Rows) == 0 {
		empty := fmt.Sprintf("%s has no rows under its header (%s)", table.Source, strings.Join(table.Columns, ", "))
		err = errors.New(strings.Join(append([]string{empty}, table.Notes...), ". "))
	}
	return table, err
}

// CheckRows finds the faults in a file's rows before a run is begun. A list's are not known until it is read.
func (o Order) CheckRows(w *workflow.Workflow, shared map[string]any) error {
	if o.File == "" {
		return w.CheckNames(shared, o.Map)
	}
	table, err := o.Load(w)
	if err == nil {
		_, err = New(w, o, table, shared)
	}
	return err
}

const resultsMark = ".results"

var resultsEnding = regexp.MustCompile(regexp.QuoteMeta(resultsMark) + `(-\d+)?$`)

// stem is the file's path without its ending, which is the same for the file and for its results.
func (o Order) stem() string {
	stem := resultsEnding.ReplaceAllString(strings.TrimSuffix(o.File, filepath.Ext(o.File)), "")
	if o.Sheet != "" {
		stem += "." + strings.NewReplacer("/", "-", `\`, "-").Replace(o.Sheet)
	}
	return stem
}

// job is what runs have in common that share their rows' outcomes. A rule or a matching may change within a job.
func (o Order) job(w *workflow.Workflow, shared map[string]any) string {
	parts := []string{w.Name, strings.Join(w.Sites, " "), o.URL, o.Target, o.Workflow}
	if o.File != "" {
		parts = append(parts, o.stem())
	}
	for _, column := range o.Key {
		parts = append(parts, strings.ToLower(strings.TrimSpace(column)))
	}
	return digest(parts, asTexts(o.Params), asTexts(shared))
}

// asTexts makes values equal that have come by different doors.
func asTexts(values map[string]any) map[string]string {
	texts := map[string]string{}
	for name, value := range values {
		texts[name] = workflow.Text(value)
	}
	return texts
}

func digest(values ...any) string {
	return fmt.Sprintf("%.16x", sha256.Sum256([]byte(workflow.Inline(values))))
}
