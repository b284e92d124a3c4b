package terms

import "testing"

func TestWordsAreComparedByTheirStems(t *testing.T) {
	for _, same := range [][2]string{
		{"the leaking taps", "Tap leaks"}, {"approved", "Approve"}, {"shipped", "ship"}, {"cancelled", "Cancel"},
		{"categories", "category"}, {"second floor", "floor 2"}, {"Ida's", "Ida"}, {"他的订单", "订单"},
	} {
		if !Of(same[0]).Equals(Of(same[1])) {
			t.Errorf("%q is %q, and %q is %q", same[0], Of(same[0]), same[1], Of(same[1]))
		}
	}
	if got := SpelledNumbers("Three of them, 十二本"); len(got) != 2 || got[0] != "12" || got[1] != "3" {
		t.Errorf("got %q", got)
	}
	for _, apart := range [][2]string{{"Moss", "Mossop"}, {"Lind", "Linda"}, {"17.80", "17"}, {"pin", "unpin"}} {
		if Of(apart[0]).Within(Of(apart[1])) || Of(apart[1]).Within(Of(apart[0])) {
			t.Errorf("%q is taken for %q", apart[0], apart[1])
		}
	}
}
