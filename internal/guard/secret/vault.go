// Package secret holds the values that errand types without a model seeing them, and finds them
// again in whatever a page gives back.
package secret

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/joho/godotenv"
	"github.com/pquerna/otp"
	"github.com/pquerna/otp/totp"

	"errand/internal/data/textfile"
	"errand/internal/guard/site"
)

// References matches {{secret.NAME}}, and captures the name.
var References = regexp.MustCompile(`\{\{\s*secret\.(\w+)\s*\}\}`)

// Reference is what stands for a secret.
func Reference(name string) string { return "{{secret." + name + "}}" }

// Secret is a value with what is known of it.
type Secret struct {
	Name, Value string
	// Sites are those that it may be typed on, as the person wrote them. Without any it belongs to a run's first site.
	Sites string
	// Source says where it is kept.
	Source string
	// Err is why the value could not be had.
	Err error
}

var (
	validName = regexp.MustCompile(`^\w{1,64}$`)
	totpName  = regexp.MustCompile(`(?i)(^|_)TOTP($|_)`)
)

// IsTOTP is true for the seed of one-time codes. The present code is typed in its place.
func (s Secret) IsTOTP() bool {
	return strings.HasPrefix(s.Value, "otpauth://") || totpName.MatchString(s.Name)
}

// Check says what is wrong with a secret. It never quotes the value.
func (s Secret) Check() error {
	if !validName.MatchString(s.Name) {
		return fmt.Errorf("%q cannot name a secret: use up to 64 letters, digits and underscores", s.Name)
	}
	if _, err := site.ParseSites(s.Sites); err != nil {
		return fmt.Errorf("the sites of the secret %s: %w", s.Name, err)
	}
	if s.IsTOTP() && s.Value != "" {
		_, err := s.code(time.Now())
		return err
	}
	return nil
}

// seed returns the key of a TOTP secret with its settings.
func (s Secret) seed() (string, totp.ValidateOpts) {
	if key, err := otp.NewKeyFromURL(s.Value); err == nil && key.Type() == "totp" {
		return key.Secret(), totp.ValidateOpts{Period: uint(key.Period()), Digits: key.Digits(), Algorithm: key.Algorithm()}
	}
	return strings.NewReplacer(" ", "", "-", "").Replace(s.Value), totp.ValidateOpts{Digits: otp.DigitsSix}
}

func (s Secret) code(at time.Time) (string, error) {
	seed, options := s.seed()
	code, err := totp.GenerateCodeCustom(seed, at, options)
	if err != nil || seed == "" {
		return "", fmt.Errorf("the secret %s is no TOTP key: give the otpauth:// address, or the letters that the site shows beside its QR code", s.Name)
	}
	return code, nil
}

// IsFor reports whether it may be typed at an address, in a run that began at first.
func (s Secret) IsFor(address, first string) bool {
	if sites, _ := site.ParseSites(s.Sites); len(sites) > 0 {
		return sites.Has(address)
	}
	return site.Of(address) != "" && site.Of(address) == site.Of(first)
}

// Vault holds an engine's secrets. It is safe for concurrent use, and a nil one is empty.
type Vault struct {
	mask atomic.Pointer[Mask]

	mu      sync.Mutex
	secrets map[string]Secret
	codes   map[string]string // the last that each TOTP secret gave
}

// NewVault takes the last of the secrets that have one name. It is nil if there are none.
func NewVault(secrets ...Secret) *Vault {
	if len(secrets) == 0 {
		return nil
	}
	v := &Vault{codes: map[string]string{}}
	v.mask.Store(&Mask{})
	v.Replace(secrets...)
	return v
}

// Replace makes these the vault's secrets. The earlier values stay masked, since a page may still show them.
func (v *Vault) Replace(secrets ...Secret) {
	v.mu.Lock()
	defer v.mu.Unlock()
	earlier, mask := v.secrets, v.Mask().clone()
	v.secrets = map[string]Secret{}
	for _, s := range secrets {
		v.secrets[s.Name] = s
		if was, known := earlier[s.Name]; known && was.Value == s.Value {
			continue
		}
		if !s.isPublic(secrets) {
			mask.add(s.Name, s.Value) // also one that a later one replaces
		}
		if s.IsTOTP() {
			seed, _ := s.seed()
			mask.add(s.Name, seed)
		}
	}
	v.mask.Store(mask)
}

// byName is never changed once it has been given out.
func (v *Vault) byName() map[string]Secret {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.secrets
}

// Mask finds the vault's values, except for user names.
func (v *Vault) Mask() *Mask {
	if v == nil {
		return nil
	}
	return v.mask.Load()
}

// Hide is that of the mask.
func (v *Vault) Hide(text string) string { return v.Mask().Hide(text) }

// All lists the secrets by name.
func (v *Vault) All() []Secret {
	if v == nil {
		return nil
	}
	return slices.SortedFunc(maps.Values(v.byName()), func(a, b Secret) int { return strings.Compare(a.Name, b.Name) })
}

// Find returns a secret that can be typed, or says why there is none.
func (v *Vault) Find(name string) (Secret, error) {
	if v != nil {
		s, known := v.byName()[name]
		if known && s.Err != nil {
			return s, fmt.Errorf("the secret %s cannot be read: %w", name, s.Err)
		}
		if known {
			return s, nil
		}
	}
	return Secret{}, fmt.Errorf("there is no secret %s: add it with `errand secret set %[1]s`, as %s%[1]s, or to the file given to --secrets", name, variablePrefix)
}

// Reveal fills in a text's references, for typing at some addresses in a run that began at first.
// A text that is just a secret's name refers to it too, as in Playwright MCP.
func (v *Vault) Reveal(text, first string, addresses ...string) (string, error) {
	if named, _ := v.Find(text); named.Name != "" {
		text = Reference(text)
	}
	var failure error
	revealed := References.ReplaceAllStringFunc(text, func(reference string) string {
		value, err := v.reveal(References.FindStringSubmatch(reference)[1], first, addresses)
		if err != nil {
			failure = err
		}
		return value
	})
	if failure != nil {
		return "", failure
	}
	return revealed, nil
}

func (v *Vault) reveal(name, first string, addresses []string) (string, error) {
	s, err := v.Find(name)
	for _, address := range addresses {
		switch {
		case err != nil || s.IsFor(address, first):
		case s.Sites != "":
			err = fmt.Errorf("the secret %s belongs to %s, and is not typed for %.100q", name, s.Sites, address)
		default:
			err = fmt.Errorf("the secret %s belongs to %s, the first site of this run, and is not typed for %.100q: state its sites to use it elsewhere", name, site.Of(first), address)
		}
	}
	if err != nil || !s.IsTOTP() {
		return s.Value, err
	}
	code, err := s.code(time.Now())
	v.mu.Lock()
	defer v.mu.Unlock()
	if err == nil && v.codes[name] != code {
		mask := v.Mask().clone()
		mask.add(name, code)
		v.codes[name] = code
		v.mask.Store(mask)
	}
	return code, err
}

const (
	// variablePrefix begins the name of an environment variable that holds a secret.
	variablePrefix = "ERRAND_SECRET_"
	// sitesSuffix ends the name of the variable that holds another's sites.
	sitesSuffix = "_SITES"
)

// FromValues makes secrets of names and values, among which NAME_SITES gives the sites of NAME.
func FromValues(values map[string]string, source string) (secrets []Secret, err error) {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if owner, isSites := strings.CutSuffix(name, sitesSuffix); isSites {
			if values[owner] == "" {
				err = errors.Join(err, fmt.Errorf("%s has %s, but no secret %s for those sites", source, name, owner))
			}
			continue
		}
		s := Secret{Name: name, Value: values[name], Sites: values[name+sitesSuffix], Source: source}
		s.Err = s.Check()
		if s.Value == "" {
			s.Err = fmt.Errorf("it is empty in %s", source)
		}
		secrets = append(secrets, s)
	}
	return secrets, err
}

// FromEnvironment reads the ERRAND_SECRET_ variables.
func FromEnvironment() ([]Secret, error) {
	values := map[string]string{}
	for _, variable := range os.Environ() {
		if rest, found := strings.CutPrefix(variable, variablePrefix); found {
			name, value, _ := strings.Cut(rest, "=")
			values[name] = value
		}
	}
	return FromValues(values, "the environment")
}

// FromFile reads a dotenv file.
func FromFile(path string) ([]Secret, error) {
	data, err := textfile.Read(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the secrets: %w", err)
	}
	const dollar = "\U0010fffd" // the parser would take the $ in a password for a variable
	values, err := godotenv.Unmarshal(strings.ReplaceAll(string(data), "$", dollar))
	for name, value := range values {
		values[name] = strings.ReplaceAll(value, dollar, "$")
	}
	if _, nameless := values[""]; err != nil || nameless { // the parser's message would quote the values
		return nil, fmt.Errorf("%s is not a dotenv file, which has NAME='value' on each line", path)
	}
	return FromValues(values, path)
}
