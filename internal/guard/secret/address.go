package secret

import (
	"net/url"
	"regexp"
	"strings"

	"errand/internal/guard/site"
)

// Login is the user:password@ of a web address.
type Login struct {
	// User and Password are unescaped. Either may be a reference to a secret.
	User, Password string
	// Origin is the address up to the end of its host, without them.
	Origin string
}

var (
	// loginInAddress captures the scheme, the user name, the password and the host. As in a browser, the last @ counts.
	loginInAddress = regexp.MustCompile(
		`(?i)(https?://)([^\s"/?#:\[]*):([^\s"/?#]+)@([\pL\d][\w.-]*(?::\d+)?|\[[\da-f:.]+\](?::\d+)?)`)
	// portAndMore is what only looks like a password in "http://localhost:3000,ann@example.com".
	portAndMore = regexp.MustCompile(`^\d+[,;|)>'，；、。）\p{Han}].`)
	origin      = regexp.MustCompile(`^\w+://[^/?#]*`)
	notInName   = regexp.MustCompile(`\W+`)
	givenName   = regexp.MustCompile(`^PASSWORD_[A-Z\d_]+$`)
)

// rewriteLogins replaces the user:password@ of each address in a text. change gets it as written too.
func rewriteLogins(text string, change func(login Login, user, password string) string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	return loginInAddress.ReplaceAllStringFunc(text, func(match string) string {
		parts := loginInAddress.FindStringSubmatch(match)
		scheme, user, password, host := parts[1], parts[2], parts[3], parts[4]
		if looksLikeHost(user) && portAndMore.MatchString(password) {
			return match
		}
		return scheme + change(Login{unescape(user), unescape(password), scheme + host}, user, password) + host
	})
}

func looksLikeHost(name string) bool { return name == "localhost" || strings.Contains(name, ".") }

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// SplitLogins returns a text without the user:password@ of its addresses, and those.
func SplitLogins(text string) (rest string, logins []Login) {
	rest = rewriteLogins(text, func(login Login, _, _ string) string {
		logins = append(logins, login)
		return ""
	})
	return rest, logins
}

// CutLogin returns the user:password@ of one address, if it has any, and the address without it.
func CutLogin(address string) (login Login, rest string, found bool) {
	at := loginInAddress.FindStringIndex(address)
	if at == nil || at[0] > 0 {
		return Login{}, address, false
	}
	parts := loginInAddress.FindStringSubmatch(address)
	rest = parts[1] + address[at[1]-len(parts[4]):]
	return Login{unescape(parts[2]), unescape(parts[3]), origin.FindString(rest)}, rest, true
}

// HideLogins puts a reference in the place of the password of each address in a text.
func HideLogins(text string) string {
	return hideLogins(text, func(login Login) string { return NameFor(login.Origin) })
}

func hideLogins(text string, nameOf func(Login) string) string {
	return rewriteLogins(text, func(login Login, user, password string) string {
		if !References.MatchString(login.Password) {
			password = Reference(nameOf(login))
		}
		return user + ":" + password + "@"
	})
}

// maxSiteInName leaves room for the rest of a secret's name.
const maxSiteInName = 48

// NameFor is the name that errand gives to the password of an address's site, such as PASSWORD_EXAMPLE_COM.
func NameFor(address string) string {
	where := notInName.ReplaceAllString(site.Of(address), "_")
	return strings.ToUpper(strings.Trim("PASSWORD_"+where[:min(len(where), maxSiteInName)], "_"))
}

// IsGivenName is true for a name of the kind that NameFor gives.
func IsGivenName(name string) bool { return givenName.MatchString(name) }

// IsNameFor is true for NameFor, and for the names of the site's further passwords, which end in a number.
func IsNameFor(name, address string) bool {
	rest, found := strings.CutPrefix(name, NameFor(address))
	return found && site.Of(address) != "" && strings.Trim(rest, "_0123456789") == ""
}

// HowToStore is the command that stores a secret for the site of an address.
func HowToStore(name, address string) string {
	if site.Of(address) == "" {
		return "errand secret set " + name
	}
	return "errand secret set " + name + " --site " + site.Of(address)
}
