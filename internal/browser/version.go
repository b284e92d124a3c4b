package browser

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
)

// OldestVersion is the first Chromium that has all of the protocol that errand uses. An older one would not
// always refuse: it leaves out events, such as the start of a navigation. The extension's manifest has the same number.
const OldestVersion = 142

var (
	errTooOld = errors.New("the browser is too old")
	// chromiumVersion matches the products that are numbered as Chromium is.
	chromiumVersion = regexp.MustCompile(`(?:Chrome|Edg)/(\d+)`)
)

func checkVersion(product string) error {
	match := chromiumVersion.FindStringSubmatch(product)
	if match == nil {
		return nil
	}
	if major, _ := strconv.Atoi(match[1]); major < OldestVersion {
		return fmt.Errorf("%w: it is %s, and errand needs version %d or later: update it, or name another with --executable-path", errTooOld, product, OldestVersion)
	}
	return nil
}
