package recall_test

import (
	"encoding/json"
	"strings"
	"testing"

	"errand/internal/guard"
	"errand/internal/plan/recall"
	"errand/internal/workflow"
)

func taught(request string, pairs ...string) *workflow.Workflow {
	w := &workflow.Workflow{Request: request, Params: map[string]workflow.Param{}}
	for i := 0; i < len(pairs); i += 2 {
		w.Params[pairs[i]] = workflow.Param{Default: pairs[i+1], Type: map[string]workflow.Type{"day": "date", "items": "list", "count": "integer"}[pairs[i]]}
	}
	return w
}

var (
	archive = taught("Archive the mail from {{sender}}.", "sender", "Ann Lee")
	chinese = taught("将来自“{{sender}}”的邮件归档。", "sender", "订阅通知")
	bare    = taught("把{{item}}加入购物清单", "item", "燕麦奶")
	item    = taught("Add {{item}} to the list", "item", "oat milk")
	move    = taught("Move {{what}} to {{where}}", "what", "budget", "where", "Old")
	fixed   = taught("Delete drafts and keep receipts")
)

func TestARequestThatIsWordForWordTheSame(t *testing.T) {
	for _, c := range []struct {
		w             *workflow.Workflow
		request, want string
	}{
		{archive, "Archive the mail from Ann Lee.", `{"sender":"Ann Lee"}`},
		{archive, "please archive the mail from Bo", `{"sender":"Bo"}`},
		{archive, "Archive  the mail from bo@example.com.", `{"sender":"bo@example.com"}`},
		{archive, "Archive the mail from May", `{"sender":"May"}`},
		{archive, "Archive the message from Ann Lee", ""},
		{archive, "Archive the mail from Ann Lee?", ""},
		{archive, "Archive the mail from Not Bo", ""},
		{item, "Add coffee beans to the list", `{"item":"coffee beans"}`},
		{item, "Add figs to the list, please.", `{"item":"figs"}`},
		{taught("搜索{{word}}", "word", "报销"), "请搜索申请", ""},
		{item, "Add no milk to the list", ""},
		{item, "Add nothing to the list", ""},
		{item, "Add tea tomorrow to the list", ""},
		{item, "Add them to the list", ""},
		{item, "Add tea costing little to the list", ""},
		{taught("Archive the mail from {{sender}}", "sender", "billing"), "Archive the mail from yesterday", ""},
		{taught("Who is {{name}}?", "name", "Bo"), "who is Cy", `{"name":"Cy"}`},
		{taught("Add {{items}}", "items", "oat milk"), "Add eggs and delete rice", ""},
		{archive, `Archive the mail from "Marks and Sparks"`, `{"sender":"Marks and Sparks"}`},
		{archive, "Delete the mail from Ann Lee.", ""},
		{archive, "Unarchive the mail from Ann Lee.", ""},
		{archive, "Do not archive the mail from Ann Lee.", ""},
		{archive, "Archive the mail to Ann Lee.", ""},
		{archive, "Archive the unread mail from Ann Lee.", ""},
		{archive, "Archive the mail from Ann Lee if it is old.", ""},
		{archive, "Archive the mail from Bo yesterday", ""},
		{archive, "Archive the mail from Bo about invoices", ""},
		{archive, "Archive the mail from Bo, Cy", ""},
		{archive, "Archive the mail from Bo. Delete Spam", ""},
		{archive, "Archive the mail from everyone", ""},
		{archive, "Archive the mail from my boss", ""},
		{archive, `Archive the mail from "Bo" and "Cy"`, ""},
		{chinese, "请将来自“人事部”的邮件归档", `{"sender":"人事部"}`},
		{chinese, "将来自“人事部”的邮件删除。", ""},
		{chinese, "将来自“人事部”且标题包含“月度”的邮件归档。", ""},
		{bare, "把鸡蛋加入购物清单", `{"item":"鸡蛋"}`},
		{bare, "把蛋和奶加入购物清单", ""},
		{bare, "不要把鸡蛋加入购物清单", ""},
		{move, "Move Old to budget", `{"what":"Old","where":"budget"}`},
		{move, "Move Note to Self to Old", ""},
		{fixed, "delete drafts and keep receipts!", `{}`},
		{fixed, "Delete receipts and keep drafts", ""},
		{taught("Order 15 pens and 2 pads"), "Order 2 pens and 15 pads", ""},
		{taught("Add {{items}} to the list", "items", "tea"), "Add eggs, rice and salt to the list", `{"items":["eggs","rice","salt"]}`},
		{taught("Book for {{day}}", "day", "2030-01-02"), "Book for tomorrow", `{"day":"tomorrow"}`},
		{taught("Order {{count}} pens", "count", "2"), "Order some pens", ""},
		{taught("Apply for the job at {{firm}}", "firm", "Acme"), "Save the job at Acme", ""},
		{taught("Pay for the {{thing}}", "thing", "lamp"), "Check out the lamp", ""},
		{taught("把{{item}}更新", "item", "简历"), "把简历保存", ""},
		{taught("{{anything}}", "anything", "x"), "y", ""},
	} {
		got := ""
		if params, fits := recall.Verbatim(c.w, c.request); fits {
			got = workflow.Inline(params)
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.request, got, c.want)
		}
	}
}

// The model here gives the two requests one plan, whatever they say, with a phrase of the new one for the example.
func TestPlansThatAgreeAreNotEnough(t *testing.T) {
	const (
		add    = `{"action": "add", "item": "job", "set": [["name", "VALUE"]]}`
		change = `{"action": "change", "item": "mail", "match": ["VALUE"], "set": [["status", "Archive"]]}`
	)
	apply := taught("Apply for the job at {{firm}}", "firm", "Acme")
	for _, c := range []struct {
		w                    *workflow.Workflow
		step, request, value string
		fits                 bool
		reads                int
	}{
		{archive, change, "Could you archive mail from City Water Works for me?", "City Water Works", true, 2},
		{archive, change, "From Bo, archive the mail", "Bo", true, 2},
		{item, add, "To the list, add two dozen eggs", "two dozen eggs", true, 2},
		{chinese, change, "归档来自人事部的邮件吧", "人事部", true, 2},
		{apply, add, "Apply for the job at Acme Steel Works", "Acme Steel Works", true, 2},
		{apply, `{"action": "other"}`, "Apply for the job at Acme Steel Works", "", false, 1},
		{apply, add, "Save the job at Acme", "Acme", false, 0},
		{apply, add, "Prepare for the job at Acme", "Acme", false, 1},
		{apply, add, "Don't apply for the job at Acme", "Acme", false, 1},
		{apply, add, "Did I apply for the job at Acme?", "Acme", false, 1},
		{archive, change, "What is the time?", "", false, 0},
		{archive, change, "Archive the mail to Bo", "Bo", false, 1},
		{archive, change, "Archive my mail from Bo", "Bo", false, 1},
		{archive, change, "Archive the mail from Bo, then log out", "Bo", false, 1},
		{archive, change, "Archive the mail from Bo except invoices", "Bo except invoices", false, 2},
		{archive, change, "Archive the mail from Bo yesterday", "Bo yesterday", false, 2},
		{archive, change, "From Bo, archive the mail", "Ann Lee", false, 1},
		{chinese, change, "别归档来自人事部的邮件", "人事部", false, 1},
		{taught("Copy {{x}} from Work to Home", "x", "Plan"), change, "Copy Plan from Home to Work", "Plan", false, 2},
		{taught("Archive {{x}}", "x", "Plan"), change, "Archive the mail Plan", "Plan", false, 1},
	} {
		reads := 0
		params, fits := recall.ByPlan(c.w, c.request, func(request string) (recall.Meaning, error) {
			reads++
			value := c.value
			for _, param := range c.w.Params {
				if request != c.request {
					value = workflow.Text(param.Default)
				}
			}
			return meaning(strings.ReplaceAll(c.step, "VALUE", value))
		})
		if fits != c.fits || reads != c.reads || fits && !strings.Contains(workflow.Inline(params), `"`+c.value+`"`) {
			t.Errorf("%s: fits is %v with %v, after %d readings", c.request, fits, params, reads)
		}
	}
}

func meaning(steps string) (m recall.Meaning, err error) {
	err = json.Unmarshal([]byte(`{"steps": [`+steps+`]}`), &m.Plan)
	return m, err
}

func TestTheSameWordsAreNotEnough(t *testing.T) {
	const request, step = "From Bo, archive the mail", `{"action": "change", "item": "mail", "match": ["Bo"]}`
	for name, differ := range map[string]func(*recall.Meaning){
		"nothing": func(*recall.Meaning) {},
		"label":   func(m *recall.Meaning) { m.Label.Reach = guard.NoSaving },
		"item":    func(m *recall.Meaning) { m.Plan.Steps[0].Item = "person" },
		"side":    func(m *recall.Meaning) { m.Plan.Steps[0].Match, m.Plan.Steps[0].Omit = nil, []string{"Bo"} },
		"steps":   func(m *recall.Meaning) { m.Plan.Steps = append(m.Plan.Steps, m.Plan.Steps[0]) },
	} {
		_, fits := recall.ByPlan(archive, request, func(text string) (recall.Meaning, error) {
			if text != request {
				return meaning(strings.Replace(step, "Bo", "Ann Lee", 1))
			}
			m, err := meaning(step)
			differ(&m)
			return m, err
		})
		if fits != (name == "nothing") {
			t.Errorf("with a difference in %s, fits is %v", name, fits)
		}
	}
}
