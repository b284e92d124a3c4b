package secret

import (
	"regexp"
	"slices"
	"strings"
)

var (
	passwordName = regexp.MustCompile(`(?i)(^|_)(PASS(WORD|WD)?|PWD?)($|_)`)
	usernameName = regexp.MustCompile(`(?i)(^|_)(USER(NAME)?|LOGIN|E?MAIL|ACCOUNT)$|^USER(NAME)?_|_USER_(NAME|ID)$`)
	// certainUsername leaves out names that may be those of something else, such as BANK_ACCOUNT and USER_TOKEN.
	certainUsername = regexp.MustCompile(`(?i)(^|_)(USER(_?NAME|_ID)?|LOGIN|E?MAIL)$`)
)

// IsPassword reports whether signing in takes it for a password, which goes by its name.
func (s Secret) IsPassword() bool { return passwordName.MatchString(s.Name) && !s.IsTOTP() }

// IsUsername reports whether signing in takes it for a user name, which goes by its name.
func (s Secret) IsUsername() bool {
	return usernameName.MatchString(s.Name) && !s.IsPassword() && !s.IsTOTP()
}

// isPublic is true for a user name, which is typed like a secret but is not masked. Where its own name leaves a doubt,
// a password must be named to match: BANK_ACCOUNT is a user name if there is a BANK_PASSWORD and no BANK_USER.
func (s Secret) isPublic(all []Secret) bool {
	if !s.IsUsername() {
		return false
	}
	if certainUsername.MatchString(s.Name) {
		return true
	}
	account := accountOf(s.Name, usernameName)
	isItsPassword := func(other Secret) bool {
		return other.IsPassword() && accountOf(other.Name, passwordName) == account
	}
	isRival := func(other Secret) bool {
		return other.Name != s.Name && other.IsUsername() && accountOf(other.Name, usernameName) == account
	}
	return slices.ContainsFunc(all, isItsPassword) && !slices.ContainsFunc(all, isRival)
}

// accountOf is a secret's name without the word for its role: SHOP for both SHOP_USER and SHOP_PASSWORD.
func accountOf(name string, role *regexp.Regexp) string {
	return strings.ToUpper(strings.Trim(role.ReplaceAllString(name, "_"), "_"))
}

// Pick returns the one secret with a role that belongs to the site of an address, or else one with no name.
// With stated it looks among those that state their sites, and otherwise among those that do not.
func (v *Vault) Pick(hasRole func(Secret) bool, address, first string, stated bool) Secret {
	found := slices.DeleteFunc(v.All(), func(one Secret) bool {
		return !hasRole(one) || !one.IsFor(address, first) || stated != (one.Sites != "")
	})
	if len(found) != 1 {
		return Secret{}
	}
	return found[0]
}
