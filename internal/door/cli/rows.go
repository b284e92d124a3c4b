package cli

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/spf13/pflag"

	"errand/internal/data/extract"
	"errand/internal/engine"
	"errand/internal/run/sheet"
	"errand/internal/workflow"
	"errand/internal/workflow/library"
)

// rowFlags holds the flags that have a workflow run for each row of a file or a list.
type rowFlags struct {
	order              sheet.Order
	reading            comparison
	list               string
	columns, listPairs []string
}

const mapUsage = "the column for a parameter, as `name=column`; may be repeated"

func (r *rowFlags) add(set *pflag.FlagSet) {
	set.StringVar(&r.order.File, "set-from", "", "run once for each row of this CSV, TSV or XLSX `file`, whose columns are the parameters")
	set.StringVar(&r.list, "for-each", "", "run once for each row of a `list`: the address of a page, or a workflow that collects rows")
	set.StringVar(&r.order.Target, "target", "", "CSS `selector` of that page's table or list (default the main one)")
	set.StringArrayVar(&r.listPairs, "list-set", nil, "a parameter of the workflow that collects the rows, as `name=value`; may be repeated")
	set.StringVar(&r.order.Where, "where", "", "`rule` for the rows to take, such as 'status == \"new\"'")
	set.StringArrayVar(&r.columns, "map", nil, mapUsage)
	set.StringSliceVar(&r.order.Key, "key", nil, "`columns` that tell the rows apart; a row is then done once, whatever else in it changes")
	set.BoolVar(&r.order.Again, "again", false, "do the rows that earlier runs have done too")
	set.BoolVar(&r.order.OnlyNew, "only-new", false, "leave out the rows that earlier runs have done, even if the others have changed")
	set.StringVar(&r.order.Results, "results", "", "CSV, TSV or XLSX `file` for the rows with their outcomes (default beside your file)")
	r.reading.addReading(set)
}

// hasRows is true if the flags name a file or a list.
func (r *rowFlags) hasRows() bool { return r.order.File != "" || r.list != "" }

// chosenColumns reads the values of --map.
func chosenColumns(pairs []string) (map[string]string, error) {
	values, err := assignments("map", pairs)
	columns := map[string]string{}
	for name, column := range values {
		columns[name] = workflow.Text(column)
	}
	return columns, err
}

// resolve returns the order that the flags give, or nil if they name no rows.
func (r *rowFlags) resolve(ctx context.Context, e *engine.Engine) (_ *sheet.Order, err error) {
	order := r.order
	if !r.hasRows() {
		if order.Target+order.Where+order.Results != "" || len(order.Key)+len(r.columns)+len(r.listPairs) > 0 || order.Again || order.OnlyNew {
			return nil, usagef("--map, --key, --where and the other flags for rows go with --set-from or --for-each")
		}
		return nil, nil
	}
	order.Encoding, order.Sheet = r.reading.options.Encoding, r.reading.options.Sheet
	order.Decimal, order.Dates = r.reading.decimal, r.reading.dates
	if order.Map, err = chosenColumns(r.columns); err != nil {
		return nil, err
	}
	if order.Params, err = assignments("list-set", r.listPairs); err != nil {
		return nil, err
	}
	if r.list != "" && isSpreadsheet(r.list) {
		return nil, usagef("%s is a file: give it with --set-from", r.list)
	}
	if r.list != "" {
		err = e.NameList(ctx, &order, r.list)
	}
	if err == nil {
		err = order.Check()
	}
	if err != nil {
		return nil, usageError{err}
	}
	return &order, nil
}

func isSpreadsheet(path string) bool {
	_, err := extract.ReadFile(path)
	return err == nil && sheet.IsTable(path)
}

// bindBatch returns the parameters for each row of a table, or of a list of addresses with one to a line and no heading.
func (a *app) bindBatch(plan *library.Plan, given map[string]any, path string, columns map[string]string, options extract.LoadOptions) ([]map[string]any, error) {
	table, err := loadAddresses(plan, given, path, options.Encoding)
	if err == nil && table == nil {
		options.Expect = plan.ColumnNames(columns)
		table, err = extract.Load(path, options)
	}
	if err != nil {
		return nil, err
	}
	rows, err := sheet.New(plan.Workflow, sheet.Order{File: path, Map: columns}, table, given)
	if err != nil {
		return nil, err
	}
	var all []map[string]any
	for _, row := range rows.Due(false) {
		all = append(all, row.Params)
	}
	if all == nil {
		return nil, errors.New(path + " has no rows that are still to be done")
	}
	a.sayf("Taking %d of the %d rows of %s.\n%s", len(all), len(rows.Rows), table.Source, rows.Matching)
	return all, nil
}

// loadAddresses is nil for a file that is no list of addresses, and for a workflow with no one parameter to take them.
func loadAddresses(plan *library.Plan, given map[string]any, path, encoding string) (*extract.Table, error) {
	open := slices.DeleteFunc(slices.Collect(maps.Keys(plan.Params)), func(name string) bool { return given[name] != nil })
	takers := slices.DeleteFunc(slices.Clone(open), func(name string) bool { return plan.Params[name].Type != "url" })
	if len(takers) == 0 {
		takers = open
	}
	if len(takers) != 1 {
		return nil, nil
	}
	return extract.LoadAddresses(path, encoding, takers[0])
}
