package webmcp

import (
	"encoding/json"
	"testing"
)

func TestArgumentsGetTheTypesOfTheSchema(t *testing.T) {
	for _, c := range []struct{ schema, given, want string }{
		{`{"type": "integer"}`, `"12"`, `12`},
		{`{"type": "integer"}`, `"a dozen"`, `"a dozen"`},
		{`{"type": "string"}`, `1200000000`, `"1200000000"`},
		{`{"type": ["string", "number"]}`, `"12"`, `"12"`},
		{`{"anyOf": [{"type": "null"}, {"type": "boolean"}]}`, `"true"`, `true`},
		{`{"items": {"enum": [1, 2]}}`, `["2"]`, `[2]`},
		{`{"$ref": "#/$defs/line"}`, `{"count": "3", "code": "007"}`, `{"code":"007","count":3}`},
		{`{"$ref": "#/$defs/loop"}`, `"3"`, `"3"`},
		{`{"type": {"odd": []}, "properties": 7}`, `"3"`, `"3"`},
	} {
		declared := schemaOf([]byte(`{"properties": {"a": ` + c.schema + `},
			"$defs": {"line": {"properties": {"count": {"type": "number"}}}, "loop": {"allOf": [{"$ref": "#/$defs/loop"}]}}}`))
		var given any
		if err := json.Unmarshal([]byte(c.given), &given); err != nil {
			t.Fatal(err)
		}
		if got, _ := json.Marshal(declared.typed(map[string]any{"a": given})["a"]); string(got) != c.want {
			t.Errorf("%s under %s became %s, want %s", c.given, c.schema, got, c.want)
		}
	}
}
