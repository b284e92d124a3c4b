package guard

import (
	"slices"
	"strings"
	"sync"

	"errand/internal/data/sense"
	"errand/internal/guard/site"
)

// Trust is what counts as named by every task.
type Trust struct {
	Sites site.List
	// Recipients are addresses, or domains written as @example.com.
	Recipients []string
}

// ParseTrust reads the values of --trust.
func ParseTrust(entries []string) (trust Trust, err error) {
	var sites []string
	for _, entry := range entries {
		if entry = strings.ToLower(strings.TrimSpace(entry)); strings.Contains(entry, "@") {
			trust.Recipients = append(trust.Recipients, entry)
		} else {
			sites = append(sites, entry)
		}
	}
	trust.Sites, err = site.ParseSites(strings.Join(sites, ","))
	return trust, err
}

// Scope is what the person has named for a session: where its tasks may go, and whom they may
// write to. Outside a task it bounds nothing. It is safe for concurrent use, and its zero value is ready.
type Scope struct {
	Trust Trust

	mu sync.Mutex
	// tasks are those in progress, the innermost last. outside stands in when there are none.
	tasks   []*task
	outside task
}

type task struct {
	words string
	// named are the person's own sites, and visited those that the gate has let it go to.
	named, visited []string
	// literal is true when words are all that was said, so that any other recipient came from a page.
	literal bool
}

// Enter begins a task that the person gave in some words, and returns the function that ends it.
// Without literal, the words are second-hand, as when an MCP client passes them on.
func (s *Scope) Enter(words string, literal bool) (leave func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	depth := len(s.tasks)
	s.tasks = append(s.tasks, &task{words: words, literal: literal})
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.tasks = s.tasks[:min(depth, len(s.tasks))]
	}
}

// Copy returns a scope for a part of the task that runs by itself.
func (s *Scope) Copy() *Scope {
	s.mu.Lock()
	defer s.mu.Unlock()
	copied := &Scope{Trust: s.Trust}
	for _, t := range s.tasks {
		copied.tasks = append(copied.tasks, &task{t.words, slices.Clone(t.named), slices.Clone(t.visited), t.literal})
	}
	return copied
}

func (s *Scope) change(apply func(*task)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.tasks) == 0 {
		apply(&s.outside)
	} else {
		apply(s.tasks[len(s.tasks)-1])
	}
}

func (s *Scope) any(holds func(*task) bool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return holds(&s.outside) || slices.ContainsFunc(s.tasks, holds)
}

// Bounded is true during a task.
func (s *Scope) Bounded() bool { return s.any(func(t *task) bool { return t != &s.outside }) }

// Literal is true during a task whose every word is known.
func (s *Scope) Literal() bool { return s.any(func(t *task) bool { return t.literal }) }

// HasNoSite is true during a task that has no site yet.
func (s *Scope) HasNoSite() bool {
	return s.Bounded() && !s.any(func(t *task) bool { return t != &s.outside && len(t.named)+len(t.visited) > 0 })
}

// Hear adds to what the person has said.
func (s *Scope) Hear(words string) { s.change(func(t *task) { t.words += "\n" + words }) }

// Words is all that the person has said.
func (s *Scope) Words() string {
	var words strings.Builder
	s.any(func(t *task) bool {
		words.WriteString(t.words + "\n")
		return false
	})
	return words.String()
}

func addSite(sites []string, address string) []string {
	if found := site.Of(address); found != "" && !slices.Contains(sites, found) {
		return append(sites, found)
	}
	return sites
}

// Name makes the sites of some addresses the person's own.
func (s *Scope) Name(addresses ...string) {
	for _, address := range addresses {
		s.change(func(t *task) { t.named = addSite(t.named, address) })
	}
}

// Visit lets the task be on an address's site, which still does not count as named.
func (s *Scope) Visit(address string) {
	s.change(func(t *task) { t.visited = addSite(t.visited, address) })
}

// Names reports whether an address is on a site that the person has named.
func (s *Scope) Names(address string) bool {
	found := site.Of(address)
	return s.Trust.Sites.Has(address) || s.any(func(t *task) bool { return slices.Contains(t.named, found) })
}

// Holds reports whether an address is within the task's sites.
func (s *Scope) Holds(address string) bool {
	found := site.Of(address)
	return found == "" || !s.Bounded() || s.Names(address) || s.any(func(t *task) bool { return t != &s.outside && slices.Contains(t.visited, found) })
}

// NamesRecipient reports whether the person has named an address, or a recipient that has none.
func (s *Scope) NamesRecipient(recipient string) bool {
	_, domain, isAddress := strings.Cut(recipient, "@")
	if !isAddress {
		return sense.Holds(s.Words(), recipient)
	}
	return slices.Contains(Addresses(s.Words()), recipient) || slices.Contains(s.Trust.Recipients, recipient) || slices.Contains(s.Trust.Recipients, "@"+domain)
}
