//go:build unix && !darwin

package browser

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
)

const (
	// keyringTag starts a cookie's value if the keyring's key encrypts it. With "v10" the key is one that everybody knows.
	keyringTag = "v11"
	// keyringReadsAll is true if a browser with the keyring also reads the cookies that were saved without it.
	keyringReadsAll = true
	keyringTimeout  = 3 * time.Second
)

// usesKWallet is true where a person's browser keeps its key in KDE's wallet, and not in the Secret Service.
func usesKWallet() bool { return strings.Contains(os.Getenv("XDG_CURRENT_DESKTOP"), "KDE") }

// keyringFlags name the store, so that the choice does not depend on a desktop that cron or ssh does not have.
func keyringFlags(forCopy bool) []string {
	if forCopy && usesKWallet() {
		return nil
	}
	return []string{"--password-store=gnome-libsecret"}
}

// reachKeyring says why the browser would not get its key at once, or is nil. It starts no service and shows no prompt.
func reachKeyring(ctx context.Context, forCopy bool) error {
	if forCopy && usesKWallet() {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, keyringTimeout)
	defer cancel()
	// If the environment names no bus, this finds the user's and puts it there, for the browser too.
	bus, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err != nil {
		return errors.New("there is no desktop session")
	}
	defer bus.Close()
	if bus.Auth(nil) != nil || bus.Hello() != nil {
		return errors.New("the desktop session does not answer")
	}
	var locked bool
	keyring := bus.Object("org.freedesktop.secrets", "/org/freedesktop/secrets/aliases/default")
	err = keyring.CallWithContext(ctx, "org.freedesktop.DBus.Properties.Get", dbus.FlagNoAutoStart,
		"org.freedesktop.Secret.Collection", "Locked").Store(&locked)
	if err != nil {
		return errors.New("no keyring answers")
	}
	if locked {
		return errors.New("it is locked")
	}
	return nil
}
