package guard

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"errand/internal/data/textfile"
	"errand/internal/guard/site"
	"errand/tool"
)

// Verdict is what a rule says.
type Verdict string

// The verdicts. Stop denies, and ends the run.
const (
	Allow Verdict = "allow"
	Ask   Verdict = "ask"
	Deny  Verdict = "deny"
	Stop  Verdict = "stop"
)

// maxPolicy is in bytes.
const maxPolicy = 1 << 20

// Policy holds the rules of the policy file. The zero value has none.
type Policy struct {
	// Never holds the sites that errand does not touch.
	Never site.List
	// Rules are tried in order, and the first that fits decides.
	Rules []Rule
}

// Rule fits an intent that is in each of its lists that is not empty.
type Rule struct {
	Sites   site.List
	Effects []tool.Effect
	Tools   []string
	Then    Verdict

	place string
}

func (r Rule) String() string { return "the policy (" + r.place + ")" }

func (p Policy) ruleFor(intent tool.Intent) Rule {
	for _, r := range p.Rules {
		names := func(pattern string) bool {
			fits, _ := path.Match(pattern, intent.Tool) // it was checked when it was read
			return fits
		}
		if (r.Sites == nil || r.Sites.Has(intent.URL)) && (r.Effects == nil || slices.Contains(r.Effects, intent.Effect)) && (r.Tools == nil || slices.ContainsFunc(r.Tools, names)) {
			return r
		}
	}
	return Rule{}
}

// ReadPolicy reads a policy whole or not at all: a rule that was passed over might be the one that forbids.
// isTool says whether a tool's name, or a pattern for some, can be meant.
func ReadPolicy(file string, isTool func(pattern string) bool) (Policy, error) {
	data, err := textfile.ReadRaw(file, maxPolicy)
	if err != nil {
		return Policy{}, fmt.Errorf("cannot read the policy: %w", err)
	}
	var document, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	err = decoder.Decode(&document)
	if errors.Is(err, io.EOF) {
		return Policy{}, nil
	}
	if err != nil {
		line, problem, found := strings.Cut(strings.TrimPrefix(err.Error(), "yaml: line "), ": ")
		if !found || line == "yaml" { // the parser leaves out the first line's number
			line = "1"
		}
		return Policy{}, fmt.Errorf("%s:%s: %s", file, line, problem)
	}
	r := policyReader{file: file, isTool: isTool}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) {
		r.fail(&second, "a policy is one document: remove the ---")
	}
	policy := r.policy(document.Content[0])
	if r.err != nil {
		return Policy{}, r.err
	}
	return policy, nil
}

// policyReader keeps the first mistake that it meets.
type policyReader struct {
	file   string
	isTool func(string) bool
	err    error
}

func (r *policyReader) fail(at *yaml.Node, format string, args ...any) {
	r.err = cmp.Or(r.err, fmt.Errorf("%s:%d: %s", r.file, max(1, at.Line), fmt.Sprintf(format, args...)))
}

// fields returns a mapping's values by key.
func (r *policyReader) fields(node *yaml.Node, keys ...string) map[string]*yaml.Node {
	values := map[string]*yaml.Node{}
	if node.Kind != yaml.MappingNode && node.Tag != "!!null" {
		r.fail(node, "expected the keys %s", strings.Join(keys, ", "))
		return values
	}
	for pair := range slices.Chunk(node.Content, 2) {
		key := pair[0].Value
		if singular := strings.TrimSuffix(key, "s"); slices.Contains(keys, singular) {
			key = singular
		}
		if !slices.Contains(keys, key) {
			r.fail(pair[0], "there is no key %q here, only %s", key, strings.Join(keys, ", "))
		}
		if values[key] != nil {
			r.fail(pair[0], "%s is given twice", key)
		}
		values[key] = cmp.Or(pair[1].Alias, pair[1])
	}
	return values
}

// words reads a word, or a list of them, and passes each to take.
func (r *policyReader) words(node *yaml.Node, take func(word string) error) {
	if node == nil {
		return
	}
	items := node.Content
	if node.Kind != yaml.SequenceNode || len(items) == 0 {
		items = []*yaml.Node{node}
	}
	for _, item := range items {
		words := strings.Fields(strings.ReplaceAll(strings.ToLower(item.Value), ",", " "))
		if item.Kind != yaml.ScalarNode || item.Tag == "!!null" || len(words) == 0 {
			r.fail(item, "expected a word, or a list of words")
		}
		for _, word := range words {
			if err := take(word); err != nil {
				r.fail(item, "%v", err)
			}
		}
	}
}

func (r *policyReader) sites(node *yaml.Node) (list site.List) {
	r.words(node, func(word string) error {
		more, err := site.ParseSites(word)
		list = append(list, more...)
		return err
	})
	return list
}

func (r *policyReader) policy(node *yaml.Node) (p Policy) {
	values := r.fields(node, "format", "never", "rules")
	given := func(key string) *yaml.Node {
		if value := values[key]; value != nil && value.Tag != "!!null" && (value.Kind != yaml.SequenceNode || len(value.Content) > 0) {
			return value
		}
		return nil
	}
	if format := given("format"); format != nil && format.Value != "1" {
		r.fail(format, "this errand reads policies of format 1: upgrade errand")
	}
	p.Never = r.sites(given("never")).Hosts()
	rules := cmp.Or(given("rules"), &yaml.Node{Kind: yaml.SequenceNode})
	if rules.Kind != yaml.SequenceNode {
		r.fail(rules, "rules is a list, with a - before each")
		return p
	}
	for _, rule := range rules.Content {
		p.Rules = append(p.Rules, r.rule(rule))
	}
	return p
}

func (r *policyReader) rule(node *yaml.Node) Rule {
	values := r.fields(node, "site", "effect", "tool", "then")
	rule := Rule{Sites: r.sites(values["site"]), place: fmt.Sprintf("%s:%d", filepath.Base(r.file), node.Line)}
	if then := values["then"]; then != nil {
		rule.Then = Verdict(strings.ToLower(then.Value))
	}
	if !slices.Contains([]Verdict{Allow, Ask, Deny, Stop}, rule.Then) {
		r.fail(cmp.Or(values["then"], node), "a rule needs then: allow, ask, deny or stop")
	}
	if rule.Then != Allow {
		rule.Sites = rule.Sites.Hosts()
	}
	r.words(values["effect"], func(word string) error {
		effect := tool.Effect(word)
		rule.Effects = append(rule.Effects, effect)
		if Grantable(effect) || effect.Harmless() {
			return nil
		}
		if effect != tool.Pay && effect != tool.Credentials {
			return fmt.Errorf("there is no effect %q: choose from read, interact, send, delete, script, network, file, leave, pay and credentials", word)
		}
		if rule.Then == Allow {
			return fmt.Errorf("no rule can allow %s: only a person's yes to each action does", word)
		}
		return nil
	})
	r.words(values["tool"], func(word string) error {
		if _, err := path.Match(word, ""); err != nil || !r.isTool(word) {
			return fmt.Errorf("there is no tool %q", word)
		}
		rule.Tools = append(rule.Tools, word)
		return nil
	})
	return rule
}
