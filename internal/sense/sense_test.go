package sense_test

import (
	"testing"

	"errand/internal/sense"
)

func TestCompare(t *testing.T) {
	for want, pairs := range map[sense.Likeness][][2]string{
		sense.Same:       {{"Name:", "name *"}, {"Ｓａｖｅ", "Save…"}},
		sense.Equivalent: {{"Save", "Save changes"}, {"Search", "Find"}, {"Email", "Your e-mail address"}, {"Export", "Export orders"}, {"删除", "移除"}, {"Sign in", "Log in"}},
		sense.Related:    {{"Export", "Export PDF"}, {"Name", "Company name"}, {"Submit", "Save"}, {"Export CSV", "Export PDF"}, {"Inbox", "Inbox 4"}},
		sense.Unrelated:  {{"Approve", "Escalate"}, {"Colour", "Shade"}},
		sense.Contrary: {
			{"Archive", "Delete"}, {"Save", "Save draft"}, {"Approve all", "Approve"}, {"Subscribe", "Unsubscribe"}, {"Page 2", "Page 3"}, {"Send", "Send later"},
			{"First name", "Last name"}, {"Save", "Save and close"}, {"Save", "Send"}, {"Mark as read", "Mark as unread"}, {"删除", "彻底删除"}, {"Save", "Don't save"},
		},
	} {
		for _, pair := range pairs {
			if got := sense.Compare(pair[0], pair[1], "Your orders"); got != want {
				t.Errorf("%q: got %d, want %d", pair, got, want)
			}
		}
	}
}

func TestAValueStandsAsWholeWords(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"Order 17.", "17"}: true, {"INV-17", "17"}: true, {"来自项目组的", "项目组"}: true, {"to ANN  LEE", "Ann Lee"}: true, {"Annie and Ann", "Ann"}: true,
		{"Order 170", "17"}: false, {"17.50", "17"}: false, {"2030-01-17", "17"}: false, {"Joanne", "Ann"}: false, {"ann@example.com", "ann"}: false, {"a", ""}: false,
	} {
		if sense.Holds(pair[0], pair[1]) != want {
			t.Errorf("%q should be %t", pair, want)
		}
	}
}

func TestSays(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"Your changes have been saved.", "Saved"}: true, {"Message sent successfully", "Message sent"}: true, {"已保存", "保存成功"}: false,
		{"Not saved", "Saved"}: false, {"Order rejected", "Order approved"}: false, {"Out of stock", "Order placed"}: false,
	} {
		if sense.Says(pair[0], pair[1]) != want {
			t.Errorf("%q should be %t", pair, want)
		}
	}
}
