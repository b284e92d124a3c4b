//go:build !js

package browser

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// readCookieFile lists the cookies that the keyring's key encrypts, and the others, but not those about to expire.
// SQLite may write to the file to finish after a crash, so the file must be errand's own.
func readCookieFile(path string) (protected, unprotected cookieSet, err error) {
	if !exists(path) {
		return nil, nil, nil
	}
	protected, unprotected, err = queryCookies(path)
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		switch failure.Code() & 0xff { // the rest is detail
		case sqlite3.SQLITE_BUSY:
			return nil, nil, ErrProfileInUse
		case sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR:
			return nil, nil, nil // it is damaged or has no table yet, and the browser will start it afresh
		}
	}
	if err != nil {
		return nil, nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return protected, unprotected, nil
}

func queryCookies(path string) (protected, unprotected cookieSet, err error) {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "mode=rw"}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return nil, nil, err
	}
	defer db.Close()
	rows, err := db.Query(`SELECT host_key, path, name, expires_utc, substr(encrypted_value, 1, 3) FROM cookies`)
	if err != nil {
		return nil, nil, err
	}
	defer rows.Close()
	protected, unprotected = cookieSet{}, cookieSet{}
	for rows.Next() {
		var cookie cookieName
		var expires int64
		var tag []byte
		if err := rows.Scan(&cookie.domain, &cookie.path, &cookie.name, &expires, &tag); err != nil {
			return nil, nil, err
		}
		if expires != 0 && time.Until(chromiumTime(expires)) < startTimeout {
			continue
		}
		if string(tag) == keyringTag {
			protected[cookie] = true
		} else {
			unprotected[cookie] = true
		}
	}
	return protected, unprotected, rows.Err()
}
