package browser

import "errors"

// readCookieFile keeps SQLite out of the extension, which launches no browser.
func readCookieFile(string) (protected, unprotected cookieSet, err error) {
	return nil, nil, errors.ErrUnsupported
}
