// Package service is what other commands need of `errand serve`: its lock on a home folder, its
// token, how to reach it, and how the system starts it.
package service

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"errand/internal/data/outfile"
	"errand/internal/data/textfile"
)

// Address is how a running service is reached.
type Address struct {
	URL   string `json:"url"`
	Token string `json:"token"`
	PID   int    `json:"pid"`
	// Profile is the folder of its browser's profile, if it has one.
	Profile string `json:"profile"`
}

// Console is the link that opens the console. The token is in the part that no request carries.
func (a Address) Console() string { return a.URL + "/#token=" + url.QueryEscape(a.Token) }

func addressPath(home string) string { return filepath.Join(home, "service.json") }

func lockOf(home string) *flock.Flock { return flock.New(filepath.Join(home, "locks", "service")) }

// claimTimeout allows for Running, which holds the lock for an instant.
const claimTimeout = 300 * time.Millisecond

// Claim makes this process the home's only service, until release is called or it dies.
func Claim(ctx context.Context, home string) (release func(), err error) {
	lock := lockOf(home)
	if err := os.MkdirAll(filepath.Dir(lock.Path()), 0o700); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, claimTimeout)
	defer cancel()
	_, err = lock.TryLockContext(ctx, claimTimeout/10)
	if errors.Is(err, context.DeadlineExceeded) {
		where := ""
		if other, ok := Find(home); ok {
			where = fmt.Sprintf(" at %s (process %d)", other.URL, other.PID)
		}
		return nil, fmt.Errorf("a service is already running on %s%s: use that, end it with `errand service stop`, or set another ERRAND_HOME", home, where)
	}
	if err != nil {
		return nil, err
	}
	forget := func() { _ = os.Remove(addressPath(home)) } // there is one only after a crash
	forget()
	return func() {
		forget()
		_ = lock.Close()
	}, nil
}

// Announce tells other commands where the service listens.
func Announce(home string, listener net.Listener, token, profile string) (Address, error) {
	at := *listener.Addr().(*net.TCPAddr)
	if at.IP.IsUnspecified() {
		at.IP = net.IPv4(127, 0, 0, 1)
	}
	address := Address{URL: "http://" + at.String(), Token: token, PID: os.Getpid(), Profile: profile}
	data, _ := json.Marshal(address) // it is plain data
	return address, outfile.Write(addressPath(home), data)
}

// Running reports whether a service has the home, though it may not be ready yet.
func Running(home string) bool {
	lock := lockOf(home)
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && err == nil
}

// Find returns the address of the home's service, if it is ready.
func Find(home string) (address Address, ok bool) {
	data, err := os.ReadFile(addressPath(home))
	ok = err == nil && Running(home) && json.Unmarshal(data, &address) == nil
	return address, ok
}

// Token is the home's own, which is made the first time.
func Token(home string) (string, error) {
	path := filepath.Join(home, "token")
	data, err := textfile.Read(path)
	if token := strings.TrimSpace(string(data)); token != "" || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return token, err
	}
	token := rand.Text()
	return token, outfile.Write(path, []byte(token+"\n"))
}

// direct goes through no proxy, which would be told the token.
var direct = &http.Client{Transport: &http.Transport{}}

// Call makes a request of the API. in and out may be nil.
func (a Address) Call(ctx context.Context, method, path string, in, out any) error {
	body, err := json.Marshal(in)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, method, a.URL+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", "Bearer "+a.Token)
	response, err := direct.Do(request)
	if err != nil {
		return fmt.Errorf("the service does not answer: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusOK {
		return json.NewDecoder(response.Body).Decode(&out)
	}
	failure := struct{ Error string }{response.Status}
	_ = json.NewDecoder(response.Body).Decode(&failure) // or else the status is all there is
	return errors.New(failure.Error)
}

const (
	startTimeout = time.Minute
	startPoll    = 25 * time.Millisecond
)

// LogPath is where a service that no terminal has writes.
func LogPath(home string) string { return filepath.Join(home, "service.log") }

// Start runs `errand serve` with further arguments, so that it outlasts this process, and returns when it is ready.
func Start(ctx context.Context, home string, args ...string) (Address, error) {
	self, err := os.Executable()
	if err = errors.Join(err, os.MkdirAll(home, 0o700)); err != nil {
		return Address{}, err
	}
	log, err := os.OpenFile(LogPath(home), os.O_CREATE|os.O_WRONLY|os.O_TRUNC|os.O_APPEND, 0o600)
	if err != nil {
		return Address{}, err
	}
	defer log.Close()
	cmd := exec.Command(self, append([]string{"serve"}, args...)...)
	// Tools may use the files of the working folder, which should not be wherever the first command happened to be.
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = home, append(os.Environ(), "ERRAND_HOME="+home), log, log, detached()
	if err := cmd.Start(); err != nil {
		return Address{}, err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	for deadline := time.After(startTimeout); ; {
		if address, ok := Find(home); ok {
			return address, nil
		}
		select {
		case <-ended:
			if !Running(home) { // or else another command has just started one
				said, _ := os.ReadFile(LogPath(home))
				return Address{}, fmt.Errorf("the service did not start: %s", strings.TrimPrefix(strings.TrimSpace(string(said)), "errand: "))
			}
		case <-deadline:
			return Address{}, fmt.Errorf("the service is not ready after %s: see %s", startTimeout, LogPath(home))
		case <-ctx.Done():
			return Address{}, context.Cause(ctx)
		case <-time.After(startPoll):
		}
	}
}
