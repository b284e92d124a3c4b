package act

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"errand/internal/page/view"
)

// mendToggles finishes a list that has not said that it takes several options. It shows that only by naming several of
// them, as in "Ham, Leek", and each click on an option turns that one on or off.
func (d *dropdown) mendToggles(ctx context.Context, values, before []string) error {
	shown := func() []string { return splitAtCommas([]string{strings.Join(d.labels(), ",")}, nil) }
	differences := func() []string {
		now := shown()
		lacking := slices.DeleteFunc(slices.Clone(values), func(value string) bool { return isAmong(value, now) })
		return append(lacking, slices.DeleteFunc(now, func(label string) bool { return isAmong(label, values) })...)
	}
	earlier, labels := splitAtCommas(before, nil), d.labels()
	namesSeveral := len(earlier) > 1 || len(shown()) > 1
	if d.isMultiple() || len(labels) > 1 || !namesSeveral || len(differences()) == 0 || slices.Equal(labels, values) {
		return nil
	}
	menu, err := d.open(ctx)
	if menu == nil || err != nil {
		return err
	}
	isNoOption := func(label string) bool { return len(bestOptions(menu.Options, label)) == 0 }
	if slices.ContainsFunc(shown(), isNoOption) || len(shown()) < 2 && slices.ContainsFunc(earlier, isNoOption) {
		return nil // the commas are in one option's label
	}
	for _, label := range differences() {
		var option *view.Option
		if option, err = d.find(ctx, label); option == nil || err != nil {
			return err
		}
		if err := d.Click(ctx, option.Element); err != nil {
			return err
		}
	}
	if len(differences()) > 0 {
		return fmt.Errorf("%s holds %q, and not %q", d.name, strings.Join(shown(), ", "), strings.Join(values, ", "))
	}
	return nil
}
