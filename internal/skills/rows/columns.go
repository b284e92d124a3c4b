package rows

import "context"

// drawAllColumns has a grid draw the columns that are out of sight too. Call the result when the walk is over.
func (w *Walk) drawAllColumns(ctx context.Context) (restore func(), err error) {
	list := w.List()
	if list == nil || !list.LacksColumns() {
		return func() {}, nil
	}
	narrow, err := w.Tab().Widen(ctx, list.Whole())
	restore = func() { narrow(context.WithoutCancel(ctx)) }
	if err == nil {
		err = w.refresh(ctx)
	}
	if err != nil {
		return restore, err
	}
	if grid := w.Page().At(list.Whole().Address()); grid != nil {
		if wide := w.Page().List(grid); wide != nil {
			w.Shape = wide.Shape
			w.setList(wide)
		}
	}
	if w.List() != nil && w.List().LacksColumns() {
		w.remark = "The grid says that it has more columns than it shows."
	}
	return restore, nil
}
