package extract

import (
	"fmt"
	"regexp"
	"strings"
)

var beginsWithAddress = regexp.MustCompile(`^"?(https?://|localhost[:/]|[\w-]+(\.[\w-]+)+([:/?"]|$))`)

// LoadAddresses reads a file of web addresses, one to a line, as a table of one column. Empty lines and those
// that begin with # are passed over. The table is nil for a file that begins with anything else, such as a heading.
func LoadAddresses(path, encoding, column string) (*Table, error) {
	data, err := ReadFile(path)
	if err != nil || isWorkbook(path) {
		return nil, err
	}
	text, err := decode(data, encoding)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	t := &Table{Columns: []string{column}, Source: path}
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		if t.Rows == nil && !beginsWithAddress.MatchString(line) {
			return nil, nil
		}
		t.Rows, t.Lines = append(t.Rows, []string{strings.Trim(line, `"`)}), append(t.Lines, i+1)
	}
	return t, nil
}
