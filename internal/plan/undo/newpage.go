package undo

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"errand/internal/data/sense"
	"errand/internal/page/trace"
	"errand/internal/page/view"
)

// newPage deletes a record that the run made, on the page of its own that the form led to.
type newPage struct {
	address string
	trace.Landing
}

func (n *newPage) subject() subject { return subject{address: n.address} }

func (n *newPage) String() string {
	return "Delete the new record " + quote(n.Name) + " on " + view.Inline(n.address, 100)
}

func (n *newPage) isShownOn(page *view.Page) bool {
	return sense.Holds(page.MainHeading()+"\n"+page.Title, n.Name)
}

func (n *newPage) takeBack(ctx context.Context, d *driver) error {
	if err := d.open(ctx, n.address); err != nil {
		return err
	}
	page := d.Kit.Page()
	isNew := func(sum uint32) bool { return !slices.Contains(n.Sums, sum) }
	if !n.isShownOn(page) || slices.ContainsFunc(trace.SumsOf(page), isNew) {
		return errors.New("its page has changed since")
	}
	r := &removal{address: n.address, texts: []string{n.Name}, marks: []string{n.Name}}
	button, err := r.deleteAmong(ctx, d, page.Controls(true), true)
	if err == nil {
		err = r.delete(ctx, d, button)
	}
	if err != nil {
		return err
	}
	if err := n.readBack(ctx, d); err != nil {
		return fmt.Errorf("when it was read back, %w", err)
	}
	d.done = true
	return nil
}

func (n *newPage) readBack(ctx context.Context, d *driver) error {
	err := d.open(ctx, n.address)
	if tab := d.Kit.Tab(); tab != nil && (tab.Status() == http.StatusNotFound || tab.Status() == http.StatusGone) {
		return nil
	}
	if err == nil && n.isShownOn(d.Kit.Page()) {
		return errors.New("the record was still there")
	}
	return err
}
