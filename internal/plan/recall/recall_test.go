package recall_test

import (
	"testing"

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
	move    = taught("Move {{what}} to {{where}}", "what", "budget", "where", "Old")
	fixed   = taught("Delete drafts and keep receipts")
)

func TestByCode(t *testing.T) {
	for _, c := range []struct {
		w             *workflow.Workflow
		request, want string
	}{
		{archive, "Archive the mail from Ann Lee.", `{"sender":"Ann Lee"}`},
		{archive, "please archive the mail from Bo", `{"sender":"Bo"}`},
		{archive, "Could you archive my message from Ann Lee?", `{"sender":"Ann Lee"}`},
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
		if params, fits := recall.ByCode(c.w, c.request); fits {
			got = workflow.Inline(params)
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.request, got, c.want)
		}
	}
}

func TestAModelCannotMakeANearMissFit(t *testing.T) {
	for _, c := range []struct {
		request, picked string
		fits            bool
	}{
		{"Archive my message from the city water works", "city water works", true},
		{"Archive the mail from Bo about invoices", "Bo", false},
		{"Archive the mail from Bo about invoices", "Bo about invoices", false},
		{"Archive the mail from Bo unless it is new", "Bo unless it is new", false},
		{"Archive the mail from Bo, then log out", "Bo", false},
		{"Delete the mail from Bo", "Bo", false},
		{"Archive the mail from Bo", "Ann Lee", false},
	} {
		_, fits := recall.ByModel(archive, c.request, func(string, map[string]string) (map[string]string, error) {
			return map[string]string{"sender": c.picked}, nil
		})
		if fits != c.fits {
			t.Errorf("%s with %q: fits is %v", c.request, c.picked, fits)
		}
	}
}
