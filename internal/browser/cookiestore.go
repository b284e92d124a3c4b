package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"

	"errand/internal/browser/cdp"
)

// ErrCookiesLocked means that the browser cannot get the key to a profile's cookies.
var ErrCookiesLocked = errors.New("the profile's cookies cannot be read")

// keyringMark is a file in a kept profile whose browser was last started with the keyring.
const keyringMark = "errand.keyring"

// cookieStore decides whether the browser encrypts a profile's cookies with a key from the system's keyring.
//
// A browser that cannot decrypt a cookie deletes it, and the other cookies of its site. So a kept profile is not
// opened while the keyring is out of reach. The key may still be the wrong one, since each make of browser has its own,
// so the cookies have a backup until the browser has shown that it can read them.
//
// The zero value is for an empty, temporary profile.
type cookieStore struct {
	dir     string
	source  string // the profile of which dir is a copy, if it is one
	keyring bool
	// protected and unprotected were in the file at the start, with the keyring's encryption and without.
	protected, unprotected cookieSet
	// carried were read with the keyring, and are to be saved without it.
	carried []*network.Cookie
}

func (s *cookieStore) flags() []string {
	if s.keyring {
		return keyringFlags(s.source != "")
	}
	return []string{"--password-store=basic", "--use-mock-keychain"}
}

// openKept is for a profile of errand's, which the caller has locked.
func (s *cookieStore) openKept(ctx context.Context, dir string, noKeyring bool) error {
	s.dir = dir
	if err := s.restoreBackup(); err != nil {
		return err
	}
	mark := filepath.Join(dir, keyringMark)
	if err := s.read(exists(mark)); err != nil {
		return err
	}
	unreachable := errors.New("--no-keyring is set")
	if !noKeyring {
		unreachable = reachKeyring(ctx, false)
	}
	if unreachable != nil && len(s.protected) > 0 && s.carried == nil {
		return fmt.Errorf("%w: those in %s need the system's keyring, but %w. They are unharmed. "+
			"Unlock the keyring, or use --isolated or another --profile. If this profile must work without the keyring, "+
			"run `errand config set no-keyring true`, and use the profile once while the keyring is unlocked",
			ErrCookiesLocked, dir, unreachable)
	}
	wouldLoseCookies := !keyringReadsAll && len(s.protected) == 0 && len(s.unprotected) > 0
	s.keyring = unreachable == nil && !wouldLoseCookies
	if err := s.backUp(); err != nil || !s.keyring {
		return err
	}
	return os.WriteFile(mark, nil, 0o600)
}

// openCopy is for a copy of the profile in source.
func (s *cookieStore) openCopy(ctx context.Context, dir, source string) error {
	s.dir, s.source = dir, source
	if err := s.read(true); err != nil || len(s.protected) == 0 {
		return err
	}
	if err := reachKeyring(ctx, true); err != nil {
		return fmt.Errorf("%w: those in %s need the system's keyring, but %w. Unlock it, or use --extension or --profile",
			ErrCookiesLocked, source, err)
	}
	s.keyring = true
	return nil
}

// read lists the file's cookies. usedKeyring matters on a system where the file does not show which key they need.
func (s *cookieStore) read(usedKeyring bool) (err error) {
	s.protected, s.unprotected, err = readCookieFile(cookieFile(s.dir))
	if errors.Is(err, ErrProfileInUse) {
		return profileInUse(s.dir)
	}
	if !keyringReadsAll && !usedKeyring {
		s.protected, s.unprotected = nil, s.protected
	}
	return err
}

// load has a browser that has just started read the cookies, and save again those that have the other encryption.
func (s *cookieStore) load(ctx context.Context, browser *cdp.Session) error {
	converts := s.keyring && s.source == "" && len(s.unprotected) > 0
	if len(s.protected) > 0 || converts {
		cookies, err := allCookies(ctx, browser)
		if err != nil {
			return err
		}
		if len(s.protected) > 0 && s.carried == nil && !slices.ContainsFunc(cookies, s.protected.has) {
			return s.wrongKey()
		}
		again := s.carried
		if converts {
			again = slices.DeleteFunc(cookies, func(cookie *network.Cookie) bool { return !s.unprotected.has(cookie) })
		}
		if err := saveCookies(ctx, browser, again); err != nil {
			return err
		}
	}
	s.dropBackup()
	if s.dir != "" && !s.keyring {
		_ = os.Remove(filepath.Join(s.dir, keyringMark))
	}
	return nil
}

func (s *cookieStore) wrongKey() error {
	if s.source != "" {
		return fmt.Errorf("%w: this browser cannot decrypt a copy of those in %s. "+
			"Name the browser that the profile belongs to with --executable-path, or use --extension", ErrCookiesLocked, s.source)
	}
	return fmt.Errorf("%w: those in %s were encrypted by another browser, or with another keyring. They are unharmed. "+
		"Name that browser with --executable-path, or use another --profile, or delete the folder and sign in again",
		ErrCookiesLocked, s.dir)
}

// cookiesLeavingKeyring reads a profile's cookies with the keyring, if it has used that and is now to do without.
func cookiesLeavingKeyring(ctx context.Context, options Options) ([]*network.Cookie, error) {
	if !options.NoKeyring || !exists(filepath.Join(options.ProfileDir, keyringMark)) {
		return nil, nil
	}
	options.NoKeyring, options.Headless = false, true
	b, err := Open(ctx, options)
	if err != nil {
		return nil, err
	}
	defer b.Close()
	return allCookies(ctx, b.conn.Root())
}

func allCookies(ctx context.Context, browser *cdp.Session) ([]*network.Cookie, error) {
	result, err := cdp.Call(ctx, browser, storage.GetCookies, storage.GetCookiesParams{})
	return result.Cookies, err
}

// saveCookies sets them one by one, so that a cookie that the browser now refuses does not hold up the others.
func saveCookies(ctx context.Context, browser *cdp.Session, cookies []*network.Cookie) error {
	for _, c := range cookies {
		same := &network.CookieParam{
			Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, PartitionKey: c.PartitionKey,
			Secure: c.Secure, HTTPOnly: c.HTTPOnly, SameSite: c.SameSite, Priority: c.Priority,
			SourceScheme: c.SourceScheme, SourcePort: c.SourcePort,
		}
		if !c.Session {
			same.Expires = proto.TimeSinceEpoch(c.Expires)
		}
		err := cdp.Do(ctx, browser, storage.SetCookies, storage.SetCookiesParams{Cookies: []*network.CookieParam{same}})
		if _, refused := errors.AsType[*cdp.Error](err); err != nil && !refused {
			return err
		}
	}
	return nil
}

// KeyringProtectsCookies reports whether the browser encrypts its profile's cookies with the system's keyring.
func (b *Browser) KeyringProtectsCookies() bool { return b.profile != nil && b.profile.cookies.keyring }
