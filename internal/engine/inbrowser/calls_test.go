package inbrowser

import (
	"slices"
	"testing"

	"errand/model"
)

func TestGemmasCallsBecomeJSON(t *testing.T) {
	rest, calls := gemmaCalls(`I type.<|tool_call>call:browser_type{submit:true,text:<|"|>{a:1}, "好"` + "\n" + `\<|"|>}<tool_call|>` +
		`<|tool_call>call:pick{rows:[{n:1},{n:-2.5}],values:[<|"|>a<|"|>,<|"|><|"|>]}<tool_call|><|tool_call>call:cut{a:`)
	wanted := []model.Call{
		{ID: "call0", Name: "browser_type", Args: `{"submit":true,"text":"{a:1}, \"好\"\n\\"}`},
		{ID: "call1", Name: "pick", Args: `{"rows":[{"n":1},{"n":-2.5}],"values":["a",""]}`},
	}
	if !slices.Equal(calls, wanted) || rest != "I type.<|tool_call>call:cut{a:" {
		t.Errorf("got %q and %v", rest, calls)
	}
}
