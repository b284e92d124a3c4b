package sense_test

import (
	"testing"

	"errand/internal/data/sense"
)

func TestCompare(t *testing.T) {
	for _, c := range []struct {
		before, now, context string
		want                 sense.Likeness
	}{
		{"Email", "email: *", "", sense.Same},
		{"Add to cart", "Put in basket", "", sense.Equivalent},
		{"Approve", "Approve order", "Open orders", sense.Equivalent},
		{"关闭", "立即关闭", "", sense.Equivalent},
		{"关闭", "关闭工单", "我的工单", sense.Equivalent},
		{"Email", "Backup email", "", sense.Related},
		{"Send", "Submit", "", sense.Related},
		{"Archive", "Delete", "", sense.Contrary},
		{"Delete", "Delete all", "", sense.Contrary},
		{"Subscribe", "Unsubscribe", "", sense.Contrary},
		{"Page 2", "Page 3", "", sense.Contrary},
		{"提交", "稍后提交", "", sense.Contrary},
		{"Reports", "Analytics", "", sense.Unrelated},
	} {
		if got := sense.Compare(c.before, c.now, c.context); got != c.want {
			t.Errorf("%q and %q: %d, want %d", c.before, c.now, got, c.want)
		}
	}
}

func TestHolds(t *testing.T) {
	for c, want := range map[[2]string]bool{
		{"Order PO-1042 is open", "po-1042"}: true, {"来自项目组的邮件", "项目组"}: true, {"PO-10420", "PO-1042"}: false,
		{"1,250.00", "250"}: false, {"joann@example.com", "ann@example.com"}: false, {"Annette", "Ann"}: false, {"anything", " "}: false,
	} {
		if sense.Holds(c[0], c[1]) != want {
			t.Errorf("%q in %q should be %v", c[1], c[0], want)
		}
	}
}
