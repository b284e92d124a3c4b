package workflow

import (
	"fmt"
	"strings"

	"errand/internal/data/extract"
)

// rowName is what templates call the row of a list that steps are being done on.
const rowName = "row"

// row is a list's row as a table of one row, so that it has every column of the list.
type row struct{ columns, cells []string }

// RowScope is the scope in which {{row.price}}, or {{price}} for short, is a cell of a list's row.
func RowScope(columns, cells []string) Scope { return Scope{rowName: row{columns, cells}} }

// defers is true for a secret, and for a cell while there is no row.
func (s Scope) defers(expression string) bool {
	match := deferred.FindStringSubmatch(expression)
	return match != nil && (match[1] != rowName || s[rowName] == nil)
}

// cell returns the value of an expression that names a column. Case and punctuation may differ.
func (r row) cell(expression string) (string, error) {
	i := extract.Find(r.columns, expression)
	if column, qualified := strings.CutPrefix(expression, rowName+"."); i < 0 && qualified {
		i = extract.Find(r.columns, column)
	}
	if i < 0 {
		return "", fmt.Errorf("{{%s}} is no column: the rows have %s", expression, strings.Join(r.columns, ", "))
	}
	return r.cells[i], nil
}
