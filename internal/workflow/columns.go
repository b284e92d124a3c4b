package workflow

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"errand/internal/data/extract"
	"errand/internal/data/sense"
)

// Matching says which column of a table gives each parameter of a workflow.
type Matching struct {
	workflow *Workflow
	table    *extract.Table
	// shared are the values for all rows, and columns the place of each parameter that has a column.
	shared  map[string]any
	columns map[string]int
}

// ColumnNames are those by which the header of a table for the workflow is known. chosen is as for Match.
func (w *Workflow) ColumnNames(chosen map[string]string) (names []string) {
	for name, param := range w.Params {
		names = append(names, name, param.Description, chosen[name])
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// CheckNames refuses a value or a column for a parameter that the workflow does not have.
func (w *Workflow) CheckNames(shared map[string]any, chosen map[string]string) error {
	names := slices.Sorted(maps.Keys(w.Params))
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(shared)), slices.Sorted(maps.Keys(chosen))) {
		if !slices.Contains(names, name) {
			return fmt.Errorf("%s has no parameter %q: it has %s", w.Name, name, cmp.Or(strings.Join(names, ", "), "none"))
		}
	}
	return nil
}

// Match pairs parameters with columns: first those that the person has chosen, where an empty name means no column,
// and then the closest names. It fails if it would have to choose between two, or if a parameter is left with no value.
func (w *Workflow) Match(table *extract.Table, shared map[string]any, chosen map[string]string) (*Matching, error) {
	m := &Matching{workflow: w, table: table, shared: shared, columns: map[string]int{}}
	if err := w.CheckNames(shared, chosen); err != nil {
		return nil, err
	}
	names := slices.Sorted(maps.Keys(w.Params))
	var open []string
	for _, name := range names {
		column, isChosen := chosen[name]
		switch {
		case !isChosen:
			open = append(open, name)
		case column != "":
			if m.columns[name] = extract.Find(table.Columns, column); m.columns[name] < 0 {
				return nil, fmt.Errorf("%s has no column %q for %s: it has %s", m.source(), column, name, quoted(table.Columns))
			}
		}
	}
	for _, test := range m.tests() {
		if err := m.pair(open, test); err != nil {
			return nil, err
		}
	}
	return m, m.checkComplete(names)
}

// Suggest is Match for a person who can put it right. It gives each parameter's column, or none where it would have to choose.
func (w *Workflow) Suggest(table *extract.Table) map[string]string {
	m := &Matching{workflow: w, table: table, columns: map[string]int{}}
	open := slices.Sorted(maps.Keys(w.Params))
	for _, test := range m.tests() {
		open = slices.DeleteFunc(open, func(name string) bool { return m.pair([]string{name}, test) != nil })
	}
	columns := map[string]string{}
	for name := range w.Params {
		columns[name] = ""
	}
	for name, column := range m.columns {
		columns[name] = table.Columns[column]
	}
	return columns
}

// tests are the ways in which a column may be a parameter's, from the surest. A parameter that has been given a value
// takes no column whose name is only near.
func (m *Matching) tests() (tests []func(name string, column int) bool) {
	for _, least := range []extract.Closeness{extract.Identical, extract.Alike} {
		tests = append(tests, func(name string, column int) bool {
			return extract.CompareNames(name, m.table.Columns[column]) >= least
		})
	}
	for _, least := range []extract.Closeness{extract.Alike, extract.Respelled, extract.Overlapping} {
		tests = append(tests, func(name string, column int) bool {
			param, header := m.workflow.Params[name], m.table.Columns[column]
			closeness := max(extract.CompareNames(name, header), extract.CompareNames(param.Description, header))
			isNear := closeness >= least && m.shared[name] == nil && m.mayHold(column, Text(param.Example))
			return closeness >= extract.Alike || isNear
		})
	}
	return tests
}

// mayHold is false for a column whose cells all lack what marks an example: "Address" gives no e-mail address
// unless it holds one.
func (m *Matching) mayHold(column int, example string) bool {
	hasMark := func(text string) bool { return strings.Contains(text, "@") }
	if !hasMark(example) {
		hasMark = sense.HasDigit
		if strings.Trim(example, "0123456789+-.,() ") != "" || example == "" {
			return true
		}
	}
	return slices.ContainsFunc(m.table.Rows, func(row []string) bool { return hasMark(row[column]) })
}

// pair gives each parameter that has no column yet the one that passes a test.
func (m *Matching) pair(names []string, test func(name string, column int) bool) error {
	free, takers := m.unused(), map[int]string{}
	for _, name := range names {
		if _, paired := m.columns[name]; paired {
			continue
		}
		fitting := slices.DeleteFunc(slices.Clone(free), func(column int) bool { return !test(name, column) })
		if len(fitting) == 0 {
			continue
		}
		column, header := fitting[0], m.table.Columns[fitting[0]]
		remedy := fmt.Sprintf("choose as in --map %q", name+"="+header)
		switch {
		case len(fitting) > 1:
			return fmt.Errorf("%s could be any of the columns %s of %s: %s", name, quoted(m.headers(fitting)), m.source(), remedy)
		case slices.Contains(m.table.Repeated, header):
			return fmt.Errorf("%s has several columns %q: rename them, or %s, where the second is %q", m.source(), header, remedy, header+" 2")
		case takers[column] != "":
			return fmt.Errorf("the column %q of %s could be %s or %s: %s", header, m.source(), takers[column], name, remedy)
		}
		m.columns[name], takers[column] = column, name
	}
	return nil
}

func (m *Matching) checkComplete(names []string) error {
	missing := slices.DeleteFunc(m.workflow.Missing(m.shared), func(name string) bool {
		_, paired := m.columns[name]
		return paired
	})
	switch {
	case len(missing) == 0 && len(m.columns) > 0:
		return nil
	case len(missing) == 0:
		return fmt.Errorf("none of the columns of %s (%s) is for a parameter of %s (%s), so every row would do the same: "+
			"name one with --map NAME=COLUMN", m.source(), quoted(m.table.Columns), m.workflow.Name, cmp.Or(strings.Join(names, ", "), "none"))
	}
	left := "it has no other columns"
	if unused := m.unused(); unused != nil {
		left = "its unused columns are " + quoted(m.headers(unused))
	}
	return fmt.Errorf("%s has no column for %s (%s): name one with --map %[4]s=COLUMN, or give a value with --set %[4]s=VALUE",
		m.source(), strings.Join(missing, ", "), left, missing[0])
}

// Columns lists those that are used, from left to right.
func (m *Matching) Columns() []int { return slices.Sorted(maps.Values(m.columns)) }

func (m *Matching) source() string { return cmp.Or(m.table.Source, "the list") }

func (m *Matching) unused() (columns []int) {
	used := m.Columns()
	for column := range m.table.Columns {
		if !slices.Contains(used, column) {
			columns = append(columns, column)
		}
	}
	return columns
}

func (m *Matching) headers(columns []int) (names []string) {
	for _, column := range columns {
		names = append(names, m.table.Columns[column])
	}
	return names
}

func quoted(names []string) string {
	list := make([]string, len(names))
	for i, name := range names {
		list[i] = Inline(name)
	}
	return strings.Join(list, ", ")
}

// String says where each parameter's value comes from, and which columns are not used.
func (m *Matching) String() string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(m.workflow.Params)) {
		from := "its default"
		if m.shared[name] != nil {
			from = "the value for all rows"
		}
		if column, paired := m.columns[name]; paired {
			from = "the column " + Inline(m.table.Columns[column])
		}
		lines = append(lines, name+" ← "+from)
	}
	if unused := m.unused(); unused != nil {
		lines = append(lines, "Not used: "+quoted(m.headers(unused)))
	}
	return strings.Join(append(lines, m.table.Notes...), "\n")
}
