package secret

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"errand/internal/data/textfile"

	"github.com/joho/godotenv"
)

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
