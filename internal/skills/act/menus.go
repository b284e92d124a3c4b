package act

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"errand/internal/browser"
	"errand/internal/data/sense"
	"errand/internal/page/view"
	"errand/internal/skills/session"
)

const (
	// searchPatience is how long a list may take to begin a search, and loadingPatience to finish one.
	searchPatience  = 1200 * time.Millisecond
	loadingPatience = 10 * time.Second
	// maxMenuScreens bounds the scrolling through a list.
	maxMenuScreens = 2000
	// toTheTop is more screens than any list has.
	toTheTop = -1e5
	// namedOptions is how many options an error names.
	namedOptions = 12
)

var errNoOption = errors.New("has no option")

// menu is the open list on the latest look, or nil.
func (d *dropdown) menu() *view.Menu {
	if !d.refresh() {
		return nil
	}
	menu := d.Page().MenuOf(d.field, d.closed)
	if menu != nil {
		d.hadMenu, d.multiple = true, d.multiple || menu.Multiple && d.field.NativeList() == nil
	}
	return menu
}

// canSearch is true if the control itself takes text.
func (d *dropdown) canSearch() bool { return d.field.IsEditable() && !d.field.IsReadOnly() }

// open returns nil for a list that comes up only once something is typed.
func (d *dropdown) open(ctx context.Context) (*view.Menu, error) {
	if menu := d.menu(); menu != nil {
		return menu, nil
	}
	clicks := 1
	if d.field.IsDropdown() {
		clicks = 2 // the first may close a list that was open and could not be told from the page
	}
	for range clicks {
		if err := d.Click(ctx, d.field); err != nil {
			return nil, err
		}
		if d.canSearch() {
			return d.menu(), nil
		}
		if err := d.await(ctx, func() bool { return d.menu() != nil }); err != nil || d.menu() != nil {
			return d.menu(), err
		}
		d.closed = d.Page()
	}
	return nil, fmt.Errorf("%s shows no list when it is clicked: look with browser_snapshot and click an option", d.name)
}

// await looks at the page until something has come, or there is no more hope of it.
func (d *dropdown) await(ctx context.Context, arrived func() bool) error {
	for started := time.Now(); !arrived(); {
		waited, busy := time.Since(started), d.Tab().Busy() || d.Page().IsLoading()
		if waited > loadingPatience || waited > searchPatience && !busy {
			return nil
		}
		if err := browser.Pause(ctx, session.WaitPoll); err != nil {
			return err
		}
		if _, err := d.Look(ctx); err != nil {
			return err
		}
	}
	return nil
}

// searchField is the control itself, or a field in its open list, or nil.
func (d *dropdown) searchField() *view.Element {
	if menu := d.menu(); menu != nil && menu.Search != nil {
		return menu.Search
	}
	if d.canSearch() {
		return d.field
	}
	return nil
}

// search types into the list's search field, if it has one.
func (d *dropdown) search(ctx context.Context, text string) error {
	if _, err := d.open(ctx); err != nil {
		return err
	}
	field := d.searchField()
	if field == nil || field.Typed() == text {
		return nil
	}
	return d.typeAndLook(ctx, field, text)
}

func (d *dropdown) typeAndLook(ctx context.Context, field *view.Element, text string) error {
	if err := d.Type(ctx, field, text, false); err != nil {
		return err
	}
	_, err := d.Look(ctx)
	return err
}

// restoreText takes back what a search has left in the control.
func (d *dropdown) restoreText(ctx context.Context, text string) error {
	if !d.refresh() || !d.canSearch() || d.field.Typed() == text {
		return nil
	}
	return d.typeAndLook(ctx, d.field, text)
}

// find brings a value's option onto the screen. It returns nil for a field of chips that has no options.
func (d *dropdown) find(ctx context.Context, value string) (*view.Option, error) {
	if d.takesAnyText {
		return nil, nil
	}
	if _, err := d.open(ctx); err != nil {
		return nil, err
	}
	var seen []string
	pick := func(options []view.Option) (*view.Option, error) {
		for _, option := range options {
			if len(seen) <= namedOptions && !option.Unavailable && !slices.Contains(seen, option.Label) {
				seen = append(seen, option.Label)
			}
		}
		return d.match(options, value)
	}
	isThere := func() bool {
		menu := d.menu()
		return menu != nil && len(bestOptions(menu.Options, value)) > 0
	}
	queries := []string{""}
	if d.searchField() != nil && !isThere() {
		queries = searchesFor(value)
	}
	if d.typed != "" && d.searchField() == d.field { // emptying it would give up the present choice
		queries = slices.DeleteFunc(searchesFor(value), func(query string) bool { return query == "" })
	}
	for _, query := range queries {
		if !isThere() {
			if err := d.search(ctx, query); err != nil {
				return nil, err
			}
		}
		if menu := d.menu(); query != "" || menu == nil || menu.Pane == nil {
			if err := d.await(ctx, isThere); err != nil {
				return nil, err
			}
		}
		if option, err := d.scan(ctx, pick); option != nil || err != nil {
			return option, err
		}
		if !d.hadMenu && d.field.IsFramed() && d.field.Role != "combobox" {
			d.takesAnyText = true
			return nil, nil
		}
	}
	err := fmt.Errorf("%s %w %q", d.name, errNoOption, value)
	if len(seen) > namedOptions {
		seen[namedOptions] = "…"
	}
	if len(seen) > 0 {
		err = fmt.Errorf("%w; it shows: %s", err, view.Inline(strings.Join(seen, "; "), 400))
	}
	return nil, err
}

// searchesFor lists what to type, in turn. A server may know only the first part of a label such as
// "Ada Lind (Sales)", and a list may be searched by something other than its labels.
func searchesFor(value string) []string {
	if end := strings.IndexAny(value, " ,(（<"); end > 0 {
		return []string{value, value[:end], ""}
	}
	return []string{value, ""}
}

// bestOptions lists the options that are called so: to the letter, or else whatever the case, or else by another of
// their names. An entry such as `Create "Ada"` is called something else.
func bestOptions(options []view.Option, value string) []view.Option {
	tests := []func(view.Option) bool{
		func(o view.Option) bool { return o.Label == value },
		func(o view.Option) bool { return sense.Fold(o.Label) == sense.Fold(value) },
		func(o view.Option) bool { return isAmong(value, o.Aliases) && !o.OffersToCreate(value) },
	}
	for _, fits := range tests {
		if found := slices.DeleteFunc(slices.Clone(options), func(o view.Option) bool { return !fits(o) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

// match is nil if none of these options is the value's.
func (d *dropdown) match(options []view.Option, value string) (*view.Option, error) {
	switch found := bestOptions(options, value); {
	case len(found) == 0:
		return nil, nil
	case len(found) > 1:
		var labels []string
		for _, option := range found {
			labels = append(labels, option.Label)
		}
		return nil, fmt.Errorf("%d options of %s fit %q (%s), so none was chosen: give one's whole text, or open the list and click it",
			len(found), d.name, value, view.Inline(strings.Join(labels, "; "), 200))
	case found[0].Unavailable:
		return nil, fmt.Errorf("%s has disabled its option %q", d.name, value)
	default:
		d.wanted = append(d.wanted, found[0].Label)
		return &found[0], nil
	}
}

// scan shows pick the options that are drawn, and then each screen of the list from its top, until it returns one.
func (d *dropdown) scan(ctx context.Context, pick func([]view.Option) (*view.Option, error)) (*view.Option, error) {
	for screen := range maxMenuScreens {
		menu := d.menu()
		if menu == nil {
			return nil, nil
		}
		if option, err := pick(menu.Options); option != nil || err != nil {
			return option, err
		}
		screens := menu.Screens
		if screen == 0 && menu.Above {
			screens = toTheTop
		} else if !menu.Below {
			return nil, nil
		}
		moved, err := d.Tab().Scroll(ctx, menu.Pane, 0, screens)
		if err == nil {
			_, err = d.Look(ctx)
		}
		if err != nil || !moved && screens > 0 {
			return nil, err
		}
	}
	return nil, fmt.Errorf("the list of %s goes on past %d screens", d.name, maxMenuScreens)
}

// close shuts the list, if it is open.
func (d *dropdown) close(ctx context.Context) error {
	return d.dismiss(ctx, d.field, func() bool { return d.menu() != nil && d.menu().Floats })
}

// dismiss shuts what a field has opened. Escape comes last, since it may shut a dialog around the field as well.
func (s *Skill) dismiss(ctx context.Context, field *view.Element, isOpen func() bool) error {
	var focus view.Address
	ways := []func() error{
		func() (err error) {
			if focus, err = s.Tab().Focused(ctx); err != nil {
				return err
			}
			return s.Tab().Leave(ctx, field)
		},
		func() error { return s.escapeFrom(ctx, focus) },
	}
	for _, way := range ways {
		if !isOpen() {
			return nil
		}
		if err := way(); err != nil {
			return err
		}
		if _, err := s.Look(ctx); err != nil {
			return err
		}
	}
	return nil
}

// escapeFrom presses Escape. A list that has moved the focus onto its options hears the key only there.
func (s *Skill) escapeFrom(ctx context.Context, focus view.Address) error {
	if e := s.Page().At(focus); e != nil && e.Role == "option" {
		if err := s.Tab().Focus(ctx, e); err != nil {
			return err
		}
	}
	_, err := s.Press(ctx, "Escape")
	return err
}
