package secret_test

import (
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"html"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"errand/internal/guard/secret"
	"errand/internal/rig"
)

func TestAValueIsFoundHoweverItIsWritten(t *testing.T) {
	const value = `p<"ä& s\密'code/+?>>`
	vault := secret.NewVault(secret.Secret{Name: "P", Value: value})
	quoted, _ := json.Marshal(value)
	for _, form := range []string{
		value, strings.ToUpper(value), url.QueryEscape(value), url.PathEscape(value), url.QueryEscape(url.QueryEscape(value)), strings.ToLower(url.QueryEscape(value)),
		html.EscapeString(value), strings.Trim(string(quoted), `"`), strings.Trim(strconv.QuoteToASCII(value), `"`), strings.ToUpper(hex.EncodeToString([]byte(value))),
		base64.RawURLEncoding.EncodeToString([]byte(value)), url.QueryEscape(base64.RawStdEncoding.EncodeToString([]byte(value))), strings.Join(strings.Split(value, ""), "\u200b"),
		value[:len(value)-2],
	} {
		if got := vault.Hide("a " + form + " z"); got != "a {{secret.P}} z" {
			t.Errorf("%s: got %s", form, got)
		}
	}
	for _, before := range []string{"", "u", "u:", "ann:"} {
		if got := vault.Hide(base64.StdEncoding.EncodeToString([]byte(before + value + "!"))); !strings.Contains(got, "{{secret.P}}") || len(got) > len("{{secret.P}}")+12 {
			t.Errorf("after %q: %s", before, got)
		}
	}
}

func TestMaskingLeavesTheRestAlone(t *testing.T) {
	vault := secret.NewVault(secret.Secret{Name: "A", Value: "secret"}, secret.Secret{Name: "B", Value: "secret-key"}, secret.Secret{Name: "PIN", Value: "12"})
	const want = "{{secret.B}} {{secret.A}} 21 1 2"
	if got := vault.Hide(vault.Hide("secret-key secret 21 1 2")); got != want {
		t.Errorf("got %s", got)
	}
	if got := vault.Mask().HideJSON(`{"kept":12,"secret":["a secret"]}`); got != `{"kept":12,"secret":["a {{secret.A}}"]}` {
		t.Errorf("got %s", got)
	}
}

func TestASecretIsBoundToItsSites(t *testing.T) {
	secrets, err := secret.FromValues(map[string]string{"A": "one", "A_SITES": "mail.example.com", "B": "two", "EMPTY": "", "BAD_TOTP": "!?"}, "the file")
	vault := secret.NewVault(secrets...)
	for _, c := range []struct{ text, address, want string }{
		{"<{{secret.A}}>", "https://mail.example.com", "<one>"}, {"{{secret.A}}", "https://www.example.com", "belongs to mail.example.com"},
		{"B", "https://a.first.example", "two"}, {"{{secret.B}}", "https://mail.example.com", "first site of this run"}, {"{{secret.B}}", "", "first site"},
		{"{{secret.C}}", "https://first.example", "errand secret set C"}, {"{{secret.EMPTY}}", "https://first.example", "empty in the file"}, {"{{secret.BAD_TOTP}}", "https://first.example", "no TOTP key"},
	} {
		got, refusal := vault.Reveal(c.text, "https://first.example/", c.address)
		if refusal != nil {
			got += refusal.Error()
			rig.Contains(t, got, "!one", "!two")
		}
		rig.Contains(t, got, c.want)
	}
	if _, orphan := secret.FromValues(map[string]string{"C_SITES": "a.example"}, "the file"); err != nil || orphan == nil {
		t.Errorf("got %v and %v", err, orphan)
	}
}
