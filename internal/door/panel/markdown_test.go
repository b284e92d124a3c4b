package panel

import (
	"strings"
	"testing"

	"errand/internal/rig"
)

func TestAnAnswerLoadsNothingAndHidesNoAddress(t *testing.T) {
	for text, wanted := range map[string][]string{
		"**a** `<b>`\nc":                    {"<strong>a</strong> <code>&lt;b&gt;</code><br>\nc"},
		"- 一\n- 二":                          {"<li>二</li>"},
		"| a |\n| --: |\n| 1 |":             {"<td", "!style"},
		"<img src=x onerror=alert(1)>":      {"&lt;img", "!<img"},
		"<script>\nalert(1)\n</script>":     {"&lt;script&gt;", "!<script"},
		"![](http://a.example/?secret)":     {"!<img"},
		"[bank](https://a.example/x)":       {"[bank](", `href="https://a.example/x">https://a.example/x</a>`},
		"[a](javascript:b) <javascript:c>":  {"!<a"},
		"[a]\n\n[a]: https://a.example \"t": {"[a]</p>"},
		`https://a.example/"onclick="b`:     {`!"onclick`},
	} {
		rig.Contains(t, strings.TrimSpace(render(text)), wanted...)
	}
}
