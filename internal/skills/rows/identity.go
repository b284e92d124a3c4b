package rows

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"errand/internal/page/view"
)

// Identity finds a row again after the list has been drawn anew, shortened or paged. Its JSON is a stored format.
type Identity struct {
	// Key is the row's texts, and Tag its id or link.
	Key string `json:"key"`
	Tag string `json:"tag,omitempty"`
	// Loose is true when the key goes without the number that the row begins with, which may be only its position.
	Loose bool `json:"loose,omitempty"`
	// ByTag is true when other rows have the same key.
	ByTag bool `json:"by_tag,omitempty"`
	// Rows that are alike in every way are told apart by their order: this is number Nth of Twins.
	Nth   int `json:"nth,omitempty"`
	Twins int `json:"twins"`
	// Scattered is true when such rows were on several screens, so that their order is not known.
	Scattered bool `json:"scattered,omitempty"`
	// Marks are the texts that no other row had.
	Marks []string `json:"marks,omitempty"`
}

// IsTwin is true for a row that is alike in every way, and for the row itself.
func (id Identity) IsTwin(other Identity) bool { return id.Key == other.Key && id.Tag == other.Tag }

var leadingNumber = regexp.MustCompile(`^#?\d{1,5}\.?\x00`)

func loosely(key string) string { return leadingNumber.ReplaceAllString(key, "") }

// census counts the rows of a whole list by their keys.
type census struct {
	counts map[[2]string]int
	screen *view.Row // the first of the screen that alike is of
	alike  rowIndex
}

func (c *census) enrol(row *view.Row, screen []*view.Row) Identity {
	if c.counts == nil {
		c.counts = map[[2]string]int{}
	}
	if c.screen != screen[0] {
		c.screen, c.alike = screen[0], indexRows(screen)
	}
	id := Identity{Key: row.Key(), Tag: row.Tag(), ByTag: true}
	twins := id.among(c.alike)
	id.Nth, id.Twins = slices.Index(twins, row), len(twins)
	c.counts[[2]string{"loose", loosely(id.Key)}]++
	c.counts[[2]string{"key", id.Key}]++
	c.counts[[2]string{"tag", id.Key + id.Tag}]++
	for _, text := range id.texts() {
		c.counts[[2]string{"text", text}]++
	}
	return id
}

// texts leaves out a number that may be only the row's position.
func (id Identity) texts() []string {
	return slices.DeleteFunc(append(strings.Split(loosely(id.Key), "\x00"), id.Tag), func(text string) bool { return text == "" })
}

// settle decides, once the whole list is known, how little is enough to find a row.
func (c *census) settle(id *Identity) {
	id.Loose = c.counts[[2]string{"loose", loosely(id.Key)}] == 1
	id.ByTag = c.counts[[2]string{"key", id.Key}] > 1
	id.Scattered = c.counts[[2]string{"tag", id.Key + id.Tag}] > id.Twins
	id.Marks = slices.DeleteFunc(id.texts(), func(text string) bool { return c.counts[[2]string{"text", text}] > 1 })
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
func (id Identity) among(screen rowIndex) []*view.Row {
	rows := screen[loosely(id.Key)]
	if id.Loose && len(rows) == 1 && (rows[0].Key() == id.Key || id.Tag == "" || rows[0].Tag() == id.Tag) {
		return rows
	}
	return slices.DeleteFunc(slices.Clone(rows), func(row *view.Row) bool {
		return row.Key() != id.Key || (id.ByTag || len(rows) > 1) && row.Tag() != id.Tag
	})
}

var errTwins = errors.New("it cannot be told apart from another row")

// pick returns the row, or nil if it is not on the screen. handled is how many of its twins that
// come before it have had their steps, which may have removed them.
func (id Identity) pick(screen rowIndex, handled int) (*view.Row, error) {
	rows := id.among(screen)
	switch gone := id.Twins - len(rows); {
	case len(rows) == 0:
		return nil, nil
	case id.Scattered, gone != 0 && gone != handled:
		return nil, errTwins
	default:
		return rows[id.Nth-gone], nil
	}
}
