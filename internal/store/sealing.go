package store

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Work that is still to be done needs its password, so that cannot be masked. Such a job, schedule or row of a batch
// is encrypted with a key in the home folder. A shared database holds it as it is, since other machines have no key.
const (
	sealedPrefix = "sealed:"
	keyFile      = "sealing.key"
	keySize      = 32
)

var passwordInAddress = regexp.MustCompile(`://[^\s"/]*:[^\s"/]+@`)

// sealIfNeeded seals a text that has an address with a password.
func (s *Store) sealIfNeeded(text string) (string, error) {
	if !passwordInAddress.MatchString(text) {
		return text, nil
	}
	return s.seal(text)
}

func (s *Store) seal(text string) (string, error) {
	if s.Shared() {
		return text, nil
	}
	if err := s.makeKey(); err != nil {
		return "", unwritable(err)
	}
	box, err := s.cipher()
	if err != nil {
		return "", unwritable(err)
	}
	return sealedPrefix + base64.StdEncoding.EncodeToString(box.Seal(nil, nil, []byte(text), nil)), nil
}

// unseal returns a text that is not sealed as it is.
func (s *Store) unseal(text string) (string, error) {
	encoded, isSealed := strings.CutPrefix(text, sealedPrefix)
	if !isSealed {
		return text, nil
	}
	box, unreadable := s.cipher()
	data, err := base64.StdEncoding.DecodeString(encoded)
	if err = errors.Join(unreadable, err); err == nil {
		data, err = box.Open(nil, nil, data, nil)
	}
	if err != nil {
		return "", fmt.Errorf("work with a password cannot be read (%w): put back the %s that was beside errand.db", err, keyFile)
	}
	return string(data), nil
}

func (s *Store) makeKey() error {
	lock := s.lock("key")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	path := filepath.Join(s.home, keyFile)
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	key := make([]byte, keySize)
	_, _ = rand.Read(key) // it never fails
	return os.WriteFile(path, key, 0o600)
}

func (s *Store) cipher() (cipher.AEAD, error) {
	key, err := os.ReadFile(filepath.Join(s.home, keyFile))
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}

// sealedColumn scans a text that may be sealed.
type sealedColumn struct {
	store *Store
	into  *string
	// wasSealed may be nil.
	wasSealed *bool
}

func (c sealedColumn) Scan(value any) (err error) {
	text, _ := value.(string)
	if c.wasSealed != nil {
		*c.wasSealed = strings.HasPrefix(text, sealedPrefix)
	}
	*c.into, err = c.store.unseal(text)
	return err
}
