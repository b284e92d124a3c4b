package server

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"errand/internal/plan/intent"
	"errand/internal/plan/timing"
	"errand/internal/rig"
	"errand/internal/run/sheet"
)

func TestWhatTheEnginePutsTogetherIsToldInChinese(t *testing.T) {
	t.Parallel()
	plan := intent.Plan{Steps: []intent.Step{
		{
			Action: intent.Change, Item: "订单", Match: []string{"tea with milk", "三月"}, Omit: []string{"a: b"},
			Set: []intent.Value{{"状态", "完成"}, {"备注", "x, y"}},
		},
		{Action: intent.Draft, Item: "回复"},
	}}
	weekly := timing.Times{Repeats: true, Hour: 8, Weekdays: []time.Weekday{time.Monday, time.Friday}}
	cases := []struct{ function, text, want string }{
		{"say", "the plan: " + plan.String(), "计划：修改 订单，条件是“tea with milk”和“三月”，但不包括“a: b”：状态“完成”，备注“x, y”；然后填写一个 回复，不保存"},
		{"say", fmt.Sprintf("the schedule: “归档”, %s", weekly), "定时：“归档”，每周一、周五 08:00"},
		{"say", fmt.Sprintf("no one answered in %s", 5*time.Minute), "等了 5 分钟也没有人回答"},
		{"say", sheet.Tally{sheet.Done: 18, sheet.HalfDone: 2}.String(), "各行：18 行完成，2 行只完成一半"},
		{"say", "shop needs delete among the workflow's effects", "shop 要求工作流声明“删除”这项影响"},
		{"sayWhole", "2 of the 9 rows in 订单, where 金额 is at least 5, and not (状态 is 完成).", "订单 中 9 行里的 2 行，条件是 金额 不小于 5，并且 不满足（状态 是 完成）。"},
		{"sayWhole", "Deleted 1 of 9 in 订单: Tea and toast.", "已删除订单 中 9 项里的 1 项：Tea and toast"},
		{"sayWhole", "The shop is shut; the site has changed.", "The shop is shut; the site has changed."},
		{"say", `errand wants to click button "Go on" in the row "Tea" on Shop · http://a.example/.`, `errand 想要在 "Tea" 这一行点击按钮 "Go on"，所在页面：Shop · http://a.example/。`},
		{"say", `Taken back: Set "Qty" from "7" back to "2", turn "Gift" back on on http://a.example/1.`, `已撤销：把 "Qty" 从 "7" 改回 "2"，重新打开 "Gift"，所在页面：http://a.example/1。`},
		{"say", `Using "Send" for 2 rows on http://a.example/`, `对 2 行使用 "Send"，所在页面：http://a.example/`},
		{"say", "Click here on Monday", "Click here on Monday"},
		{"say", "Delete the old drafts", "Delete the old drafts"},
	}
	v := visit(t, serve(t, "").url+"/#token="+token)
	v.finds(`localStorage.setItem('language', 'zh')`)
	for _, c := range cases {
		said := v.finds(fmt.Sprintf(`import('./built/messages.js').then(m => '«' + m.%s(%s) + '»')`, c.function, must(json.Marshal(c.text))))
		rig.Contains(t, strings.ReplaceAll(said, `\"`, `"`), "«"+c.want+"»")
	}
}
