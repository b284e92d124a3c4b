package undo_test

import (
	"testing"

	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/internal/plan/undo"
	"errand/internal/rig"
	"errand/tool"
)

// saving is a call that changes a field, and then presses a button.
func saving(button string, effect tool.Effect, outcome trace.Outcome) undo.Call {
	amount := view.Description{Role: "textbox", Name: "Amount"}
	field := trace.Use{Kind: trace.Fill, Control: amount, Text: true, Before: "5", After: "7"}
	form := &trace.Form{Button: button, Fields: []trace.Field{{Name: "Amount", Value: "7", Text: true}}}
	press := trace.Use{Kind: trace.Press, Control: view.Description{Role: "button", Name: button}, Form: form}
	const address = "https://example.com/bills/3"
	return undo.Call{ID: "1.1", Tool: "browser_submit_form", Effect: effect, Trace: trace.Trace{
		From: address, To: address, Changed: true, Writes: []trace.Write{{Outcome: outcome}},
		Changes: &trace.Changes{Uses: []trace.Use{field, press}},
	}}
}

func planOf(calls ...undo.Call) string { return undo.NewPlan(calls, nil).String() }

func TestOnlyAButtonThatSavesIsPressedAgain(t *testing.T) {
	for _, label := range []string{"Save", "Update bill", "Submit Changes", "OK", "Save and close", "Rename", "保存"} {
		rig.Contains(t, label+planOf(saving(label, tool.Send, trace.Verified)), `Set "Amount" from "7" back to "5"`)
	}
	for _, label := range []string{"Save & send", "Save and approve", "Submit order", "Approve", "Notify customer", "保存并发送"} {
		rig.Contains(t, label+planOf(saving(label, tool.Send, trace.Verified)), "Cannot be taken back", "!To take back")
	}
}

func TestWhatThePlanMakesOfAWrite(t *testing.T) {
	rig.Contains(t, planOf(saving("OK", tool.Pay, trace.Verified)), "cannot take back a payment", "!To take back")
	rig.Contains(t, planOf(saving("Save", tool.Send, trace.Unknown)), "not known whether the site took it", "!To take back")
	rig.Contains(t, planOf(saving("Save", tool.Send, trace.Rejected)), "shows no change")
	mixed := saving("Save", tool.Send, trace.Verified)
	mixed.Trace.Writes = append(mixed.Trace.Writes, trace.Write{Outcome: trace.Unknown})
	rig.Contains(t, planOf(mixed), "To take back", "got no answer")
	rig.Contains(t, planOf(undo.Call{Tool: "browser_click", Unfinished: true}), "not known whether the site took it")
	rig.Contains(t, planOf(undo.Call{Tool: "mcp_files_write", Effect: tool.Send}), "The call to mcp_files_write", "!0.1.0")
}

func TestTheOldValueIsTheOneBeforeARejectedTry(t *testing.T) {
	first, second := saving("Save", tool.Send, trace.Rejected), saving("Save", tool.Send, trace.Verified)
	first.Failed, first.Trace.Changes.Uses[0].After = true, "seven"
	second.ID, second.Trace.Changes.Uses[0].Before = "1.2", "seven"
	rig.Contains(t, planOf(first, second), `from "7" back to "5"`, "!seven")
}

func TestAFieldThatSavesItselfSkipsARejectedValue(t *testing.T) {
	choosing := func(id, before, after string, outcome trace.Outcome) undo.Call {
		call := saving("", tool.Send, outcome)
		call.ID, call.Trace.Changes.Uses = id, call.Trace.Changes.Uses[:1]
		call.Trace.Changes.Uses[0].Before, call.Trace.Changes.Uses[0].After = before, after
		return call
	}
	plan := planOf(
		choosing("1.1", "5", "6", trace.Verified),
		choosing("1.2", "6", "seven", trace.Rejected),
		choosing("1.3", "seven", "8", trace.Verified),
	)
	rig.Contains(t, plan, `1. Set "Amount" from "8" back to "5"`, "!seven", "!2.")
}

func TestARunOfTheFirstRelease(t *testing.T) {
	call := saving("Save", tool.Send, trace.Verified)
	call.Trace.Changes, call.Trace.Writes = nil, nil
	plan := undo.NewPlan([]undo.Call{call}, nil)
	rig.Contains(t, plan.String(), "recorded by errand 0.1.0", "!To take back")
	rig.Contains(t, plan.Nothing().Error(), "0.1.0")
}
