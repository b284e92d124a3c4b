package rows

import (
	"errors"
	"regexp"
	"slices"

	"errand/internal/page/view"
)

// identity finds a row again after the list has been drawn anew, shortened or paged.
type identity struct {
	key, tag string
	// loose is true when the key goes without the number that the row begins with, which may be
	// only its position. byTag is true when other rows have the same key.
	loose, byTag bool
	// Rows that are alike in every way are told apart by their order: this is number nth of twins.
	nth, twins int
	// scattered is true when such rows were on several screens, so that their order is not known.
	scattered bool
}

var leadingNumber = regexp.MustCompile(`^#?\d{1,5}\.?\x00`)

func loosely(key string) string { return leadingNumber.ReplaceAllString(key, "") }

// census counts the rows of a whole list by their keys.
type census struct {
	counts map[[2]string]int
	screen *view.Row // the first of the screen that alike is of
	alike  rowIndex
}

func (c *census) enrol(row *view.Row, screen []*view.Row) identity {
	if c.counts == nil {
		c.counts = map[[2]string]int{}
	}
	if c.screen != screen[0] {
		c.screen, c.alike = screen[0], indexRows(screen)
	}
	id := identity{key: row.Key(), tag: row.Tag(), byTag: true}
	twins := id.among(c.alike)
	id.nth, id.twins = slices.Index(twins, row), len(twins)
	c.counts[[2]string{"loose", loosely(id.key)}]++
	c.counts[[2]string{"key", id.key}]++
	c.counts[[2]string{"tag", id.key + id.tag}]++
	return id
}

// settle decides, once the whole list is known, how little is enough to find a row.
func (c *census) settle(id *identity) {
	id.loose = c.counts[[2]string{"loose", loosely(id.key)}] == 1
	id.byTag = c.counts[[2]string{"key", id.key}] > 1
	id.scattered = c.counts[[2]string{"tag", id.key + id.tag}] > id.twins
}

// rowIndex holds a screen's rows by their loose keys.
type rowIndex map[string][]*view.Row

func indexRows(rows []*view.Row) rowIndex {
	index := rowIndex{}
	for _, row := range rows {
		index[loosely(row.Key())] = append(index[loosely(row.Key())], row)
	}
	return index
}

// among lists the rows of a screen that may be this one.
func (id identity) among(screen rowIndex) []*view.Row {
	rows := screen[loosely(id.key)]
	if id.loose && len(rows) == 1 && (rows[0].Key() == id.key || id.tag == "" || rows[0].Tag() == id.tag) {
		return rows
	}
	return slices.DeleteFunc(slices.Clone(rows), func(row *view.Row) bool {
		return row.Key() != id.key || (id.byTag || len(rows) > 1) && row.Tag() != id.tag
	})
}

var errTwins = errors.New("it cannot be told apart from another row")

// pick returns the row, or nil if it is not on the screen. handled is how many of its twins that
// come before it have had their steps, which may have removed them.
func (id identity) pick(screen rowIndex, handled int) (*view.Row, error) {
	rows := id.among(screen)
	switch gone := id.twins - len(rows); {
	case len(rows) == 0:
		return nil, nil
	case id.scattered, gone != 0 && gone != handled:
		return nil, errTwins
	default:
		return rows[id.nth-gone], nil
	}
}
