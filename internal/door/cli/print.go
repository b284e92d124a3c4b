package cli

import (
	"encoding/json"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
)

// addJSON gives commands that list or show something the flag --json.
func (a *app) addJSON(commands ...*cobra.Command) {
	for _, cmd := range commands {
		cmd.Flags().BoolVar(&a.asJSON, "json", false, "print one JSON object")
	}
}

func (a *app) printJSON(value any) error {
	encoder := json.NewEncoder(a.stdout)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// print writes a line of a command's result.
func (a *app) print(format string, args ...any) {
	fmt.Fprintln(a.stdout, strings.TrimRight(printable(fmt.Sprintf(format, args...)), "\n"))
}

// printUnless prints the line that says that a command has succeeded, unless it has failed with err. It returns err.
func (a *app) printUnless(err error, format string, args ...any) error {
	if err == nil {
		a.print(format, args...)
	}
	return err
}

// printList writes rows under a header such as "NAME|SITES", or the line none if there are no rows.
func (a *app) printList(none, header string, rows [][]string) {
	if len(rows) == 0 {
		a.print("%s", none)
		return
	}
	a.printTable(append([][]string{strings.Split(header, "|")}, rows...))
}

// printTable writes rows in columns, each cell on one line.
func (a *app) printTable(rows [][]string) {
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = printable(strings.Join(strings.Fields(cell), " "))
		}
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	_ = table.Flush()
}
