package intent

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"errand/internal/guard"
	"errand/internal/plan/choice"
	"errand/model"
)

// saying is a model that writes some plans in turn.
type saying []string

func (s *saying) Chat(_ context.Context, request model.Request) (model.Reply, error) {
	if _, part, isAsked := strings.Cut(request.Messages[len(request.Messages)-1].Content, "Part: "); isAsked {
		isOrder := strings.HasPrefix(part, "chuck")
		return model.Reply{Odds: map[bool]map[string]float64{true: {"remark": 0.5, "order": 0.4}, false: {"remark": 0.8, "order": 0.2}}[isOrder]}, nil
	}
	if len(*s) == 0 {
		return model.Reply{}, nil
	}
	steps := (*s)[0]
	*s = (*s)[1:]
	return model.Reply{Message: model.Message{Content: `{"steps":[` + strings.ReplaceAll(steps, "'", `"`) + `]}`}}, nil
}

func TestAPlanIsPutRightOrRefused(t *testing.T) {
	const paid = `'set':[['state','paid']]}`
	for _, c := range []struct {
		request string
		label   Label
		plans   saying
		want    string
	}{
		{"Mark the roof bills paid, apart from Ito's.", Label{}, saying{`{'action':'change','item':'bill','match':['Ito'],'omit':['roof'],` + paid},
			"change each bill with “roof”, but not “Ito”: state “paid”"},
		{"Mark the roof bills paid, except the gutter one.", Label{}, saying{`{'action':'change','item':'bill','match':['roof'],` + paid},
			"but not “the gutter one”"},
		{"Mark them all paid. Hands off Ito's.", Label{}, saying{`{'action':'change','item':'bill','omit':['Ito'],` + paid}, "but not “Ito”"},
		{"除了房东那封，邮件全部归档。", Label{}, saying{`{'action':'change','item':'mail','match':['房东'],'set':[['state','归档']]}`}, "mail, but not “房东”"},
		{"把王磊还没付款的订单删掉。", Label{}, saying{`{'action':'delete','item':'order','match':['王磊']}`}, "“王磊” and “没付款”"},
		{"Which bills have not been paid?", Label{}, saying{`{'action':'list','item':'bill','match':['paid']}`}, "list each bill, but not “paid”"},
		{"Which big bills are paid?", Label{}, saying{`{'action':'list','item':'bill','match':['paid'],'omit':['big','others']}`}, "with “paid” and “big” <nil>"},
		{"Don't delete the roof bill, mark it paid.", Label{}, saying{`{'action':'change','item':'bill','match':['roof'],` + paid}, "with “roof”:"},
		{"Mark the roof bill paid, and tell me who sent it.", Label{}, saying{`{'action':'change','item':'bill','match':['roof'],` + paid},
			"then read about bill with “tell me who sent it”"},
		{"Mark the roof bill paid, then archive the old letters.", Label{}, saying{`{'action':'change','item':'bill','match':['roof'],` + paid},
			"no step for “archive the old letters”"},
		{`Answer Ito with "On my way."`, Label{}, saying{`{'action':'change','item':'mail','match':['Ito'],'set':[['state','read']]}`}, "text “On my way.”"},
		{"Mark the bills paid, bar the roof, which is late.", Label{}, saying{`{'action':'change','item':'bill',` + paid},
			"but not “the roof”: state “paid” <nil>"},
		{"Mark the roof bills paid.", Label{}, saying{`{'action':'change','item':'bill','match':['roof'],'omit':['late bills'],` + paid}, "“roof”: state"},
		{"Who would miss the roof bill?", Label{Reach: guard.NoChange}, saying{`{'action':'delete','item':'bill','match':['roof']}`}, "does not seem to ask"},
		{"Bin the roof bill.", Label{Deletes: true}, saying{`{'action':'change','item':'bill','match':['roof'],` + paid}, "seems to ask for a deletion"},
		{"Lose the roof bill.", Label{}, saying{`{'action':'change','item':'bill','match':['roof'],'set':[['status','delete']]}`}, "a change from a deletion"},
		{`Make a new card. For its title put "Leak".`, Label{}, saying{`{'action':'add','item':'card','set':[['title','Leak']]}`}, "title “Leak” <nil>"},
		{"We have a new boat, Swan. Please register her.", Label{}, saying{`{'action':'add','item':'boat','set':[['name','Swan']]}`}, "“Swan” <nil>"},
		{"We have a new boat, Swan. Archive her.", Label{}, saying{`{'action':'add','item':'boat','set':[['name','Swan']]}`}, "no step for"},
		{"Mark the roof bill paid and chuck the old letters.", Label{}, saying{`{'action':'change','item':'bill','match':['roof'],` + paid},
			"no step for “chuck the old letters”"},
		{"The cheque has cleared, so mark the roof bill paid.", Label{}, saying{`{'action':'change','item':'bill','match':['roof'],` + paid}, "“paid” <nil>"},
		{"Mark the roof bill paid, then delete the gas bill.", Label{}, saying{
			`{'action':'change','item':'bill','match':['roof'],` + paid, `{'action':'delete','item':'bill','match':['gas']}`,
		}, "then delete each bill with “gas” <nil>"},
		{"Mark the roof bill paid, and tell me how many bills are late.", Label{}, saying{
			`{'action':'change','item':'bill','match':['roof'],` + paid, `{'action':'count','item':'bill','match':['late']}`,
		}, "then count each bill with “late” <nil>"},
		{"Which bills are late? Also, delete the gas bill.", Label{Reach: guard.NoChange}, saying{`{'action':'list','item':'bill','match':['late']}`},
			"no step for “delete the gas bill”"},
		{"Approve Ito's leave, it is fine.", Label{}, saying{`{'action':'change','item':'leave','omit':['Ito'],` + paid}, "each leave with “Ito”:"},
		{"Ito sent bill 44, so don't wait: mark it paid.", Label{}, saying{`{'action':'change','item':'bill','match':['Ito'],'omit':['44'],` + paid},
			"with “Ito” and “44”"},
		{"Raise a fresh one for Ito.", Label{}, saying{
			`{'action':'change','item':'bill','match':['Ito'],` + paid, `{'action':'draft','item':'bill','set':[['name','Ito']]}`,
		}, "add one bill: name “Ito” <nil>"},
		{"Which bills are late? Just their numbers.", Label{}, saying{`{'action':'list','item':'bill','match':['late'],'omit':['numbers']}`}, "“late” <nil>"},
		{"Ito can't make it to the fair. Mark his bill paid.", Label{}, saying{`{'action':'change','item':'bill','match':['Ito','fair'],` + paid},
			"with “Ito” and “fair”:"},
		{"Mark the bills that don't include soap paid.", Label{}, saying{`{'action':'change','item':'bill','match':['soap'],` + paid}, "but not “soap”"},
		{"Log a fault, Leak.", Label{}, saying{
			`{'action':'ask','item':'fault','match':['Leak']},{'action':'add','item':'log','set':[['text','fault']]}`,
			`{'action':'add','item':'fault','set':[['title','leak']]}`,
		}, "add one fault: title “Leak” <nil>"},
	} {
		plan, err := Compile(t.Context(), NewAdviser(&c.plans, map[string]choice.Answer{}), c.request, c.label)
		if got := fmt.Sprint(plan, " ", err); !strings.Contains(got, c.want) {
			t.Errorf("%s\n got %s\nwant %s", c.request, got, c.want)
		}
	}
}

func TestSavingIsPutOffOnlyWhereTheRequestSpeaksOfIt(t *testing.T) {
	for _, c := range []struct {
		request string
		fills   float64
		want    guard.Reach
	}{
		{"Change the rent to 900, but hold off saving.", 0, guard.NoSaving},
		{"把房租改成 900，先别保存。", 0, guard.NoSaving},
		{"Write Ito a draft.", 0.3, guard.NoSaving},
		{"Note Ito down as a lead.", 0.3, guard.NoDeleting},
		{`Add the note "Do not save".`, 0, guard.NoDeleting},
	} {
		if got := reachBy(choice.Odds{reads: 0, fills: c.fills, changes: 1 - c.fills, deletes: 0}, c.request); got != c.want {
			t.Errorf("%s: got %v, want %v", c.request, got, c.want)
		}
	}
}
