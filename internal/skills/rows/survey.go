package rows

import (
	"context"
	"errors"
	"fmt"

	"errand/internal/page/view"
)

// Survey is the rows of a list whose shape is known from another day.
type Survey struct {
	*Walk
	Items []*Item
}

// Survey goes through such a list on the present page, from its first page on, and shows each row to see. It stops
// early when see returns true. A page without the list has no rows.
func (s *Skill) Survey(ctx context.Context, kind ListKind, see func(*view.Row) (enough bool)) (*Survey, error) {
	if _, err := s.Look(ctx); err != nil {
		return nil, err
	}
	kind.StartsFirst = true
	w := s.newWalk(kind)
	survey := &Survey{Walk: w}
	if w.first = s.Page(); w.List() == nil {
		return survey, nil
	}
	if err := w.Rewind(ctx); err != nil {
		return nil, err
	}
	var census census
	err := w.visit(ctx, func(fresh []*view.Row) error {
		for _, row := range fresh {
			item := &Item{Identity: census.enrol(row, w.Rows()), Label: view.Inline(row.Text(), 100)}
			if survey.Items = append(survey.Items, item); see(row) {
				return errFound
			}
		}
		return nil
	})
	if errors.Is(err, errFound) {
		return survey, nil
	}
	if err != nil {
		return nil, fmt.Errorf("the list could not be read to its end: %w", err)
	}
	return survey, nil
}

// GoTo brings one of the survey's rows onto the screen.
func (s *Survey) GoTo(ctx context.Context, item *Item) (*Cursor, error) {
	cursor := &Cursor{Walk: s.Walk, Item: item}
	if cursor.Row() != nil {
		return cursor, nil
	}
	err := s.Rewind(ctx)
	if err == nil {
		err = s.BeginPass(ctx)
	}
	if err == nil {
		_, err = s.Seek(ctx, []*Item{item})
	}
	if err == nil && cursor.Row() == nil {
		err = errRowGone
	}
	return cursor, err
}
