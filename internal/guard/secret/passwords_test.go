package secret_test

import (
	"strings"
	"testing"

	"errand/internal/guard/secret"
)

// expect takes a text in which «» mark what is to be masked.
func expect(t *testing.T, hide func(string) string, name, marked string) {
	t.Helper()
	want := marked
	for strings.Contains(want, "«") {
		before, rest, _ := strings.Cut(want, "«")
		_, after, _ := strings.Cut(rest, "»")
		want = before + secret.Reference(name) + after
	}
	got := hide(strings.NewReplacer("«", "", "»", "").Replace(marked))
	if got != want || hide(got) != got {
		t.Errorf("got  %s\nthen %s\nwant %s", got, hide(got), want)
	}
}

func TestAnOrdinaryWordIsMaskedOnlyWhereItStandsAlone(t *testing.T) {
	for value, marked := range map[string]string{
		"admin":   `badminton admins «admin», ?p=«admin»&q=a%20«admin» \n«admin» 密码是«admin»`,
		"1234":    "order 912345 and «1234»",
		"drawer":  "«Drawer» drawers rewarding",
		"tr0ub4d": "x«tr0ub4d»x",
	} {
		expect(t, secret.NewVault(secret.Secret{Name: "P", Value: value}).Hide, "P", marked)
	}
}

func TestAUserNameIsTypedButNotMasked(t *testing.T) {
	for names, public := range map[string]bool{
		"SHOP_USER": true, "EMAIL": true, "SHOP_USER_NAME": true,
		"BANK_ACCOUNT BANK_PASSWORD": true, "USER_BANK PASSWORD_BANK": true,
		"BANK_ACCOUNT": false, "BANK_ACCOUNT BANK_PASSWORD BANK_USER": false, "USER_TOKEN PASSWORD": false, "USER_PASSWORD": false,
	} {
		var secrets []secret.Secret
		for name := range strings.FieldsSeq(names) {
			secrets = append(secrets, secret.Secret{Name: name, Value: "of-" + name + "-1"})
		}
		vault, first := secret.NewVault(secrets...), secrets[0]
		typed, err := vault.Reveal(secret.Reference(first.Name), "https://a.example", "https://a.example")
		if err != nil || typed != first.Value || (vault.Hide(typed) == typed) != public {
			t.Errorf("%s: typed %q (%v), and masked it as %q", names, typed, err, vault.Hide(typed))
		}
	}
}

func TestThePasswordOfAnAddressIsMasked(t *testing.T) {
	for _, marked := range []string{
		"open https://ann:«p@ss!w%2Frd»@www.shop.example:8443/a@b now",
		`{"url":"http://ann@home.example:«1234»@shop.example"}`,
		"http://ann:{{secret.OTHER}}@shop.example",
		"http://shop.example:80/?to=ann@home.example http://localhost:3000,ann@home.example mailto:ann@home.example",
	} {
		expect(t, secret.HideLogins, "PASSWORD_SHOP_EXAMPLE", marked)
	}
	login, rest, _ := secret.CutLogin("https://ann:p@ss%2F@shop.example:8443/a@b")
	if login != (secret.Login{User: "ann", Password: "p@ss/", Origin: "https://shop.example:8443"}) || rest != login.Origin+"/a@b" {
		t.Errorf("got %+v and %s", login, rest)
	}
}

func TestACommonPasswordIsMaskedOnlyWhereItIsGivenAsOne(t *testing.T) {
	for _, c := range []struct{ value, marked string }{
		{"test", "test the shop as ann, whose password is «test», and search for test"},
		{"admin", "sign in as admin with password «admin»"},
		{"1234", "sign in as ann / «1234» please"},
		{"1234", "用 ann 登录，密码是«1234»，查订单 1234"},
		{"password", "sign in with password «password»"},
	} {
		passwords := secret.NewPasswords(nil)
		task := strings.NewReplacer("«", "", "»", "").Replace(c.marked)
		passwords.Learn(secret.Password{Value: c.value, Name: "PASSWORD_A", Parameter: "pw", Task: task, OnPage: true})
		expect(t, passwords.Hide, "PASSWORD_A", c.marked)
		expect(t, passwords.Hide, "PASSWORD_A", strings.ReplaceAll(`{"text":"X","to":"/?q=X\u0026n=1"} /?pw=«X»`, "X", c.value))
		if passwords.OnPages() != nil {
			t.Errorf("%s would be masked in pages", c.value)
		}
	}
}

func TestAUserKeepsANameThatIsAlsoThePassword(t *testing.T) {
	p := secret.Password{Value: "admin", Name: "P", Label: "Key"}
	hide := func(arguments string) string { return p.HideInCall(arguments, 1) }
	for arguments, want := range map[string]string{
		`{"fields":[{"value":"admin"},{"value":"admin"}]}`: `{"fields":[{"value":"admin"},{"value":"{{secret.P}}"}]}`,
		`{"values":{"Key":"admin","Name":"admin"}}`:        `{"values":{"Key":"{{secret.P}}","Name":"admin"}}`,
	} {
		if got := hide(arguments); got != want {
			t.Errorf("got %s", got)
		}
	}
}
