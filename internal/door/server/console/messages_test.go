package console

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

const (
	repository = "../../../.."

	// assembledTopic holds sentences that the engine puts together from several strings, so its keys are in no one of them.
	assembledTopic = "assembled.json"

	// minWeight is that of script/messages.ts, which ignores a lighter format.
	minWeight = 10
)

// coveredPackages are those whose every error needs an entry. A name that ends in a slash includes the packages below it.
var coveredPackages = []string{
	"agent", "model/", "tool", "internal/browser", "internal/browser/cdp", "internal/data/", "internal/door/server",
	"internal/engine", "internal/engine/watch", "internal/guard/", "internal/page/", "internal/plan/chore",
	"internal/plan/ground", "internal/plan/intent", "internal/plan/timing", "internal/plan/undo", "internal/run/",
	"internal/service/jobs", "internal/setup/", "internal/skills/act", "internal/skills/capture", "internal/skills/mail",
	"internal/skills/pictures", "internal/skills/read", "internal/skills/rows", "internal/skills/session",
	"internal/skills/signin", "internal/skills/tabs", "internal/workflow/",
}

var (
	verb        = regexp.MustCompile(`“%s”|%[.\d\[\]]*[a-z]`)
	openVerb    = regexp.MustCompile(`^%.*[svw]$`)
	placeholder = regexp.MustCompile(`\{(\d+)(?::([a-z]+))?\}`)
	terminal    = regexp.MustCompile("(^|[^-\\w])--[a-z]|`errand\\b|\\bbrowser_[a-z]|\\b(ERRAND|HF|OLLAMA)_[A-Z]")
)

func TestEveryKeyIsInTheSource(t *testing.T) {
	source := readSource(t)
	for _, e := range readCatalogue(t) {
		isAssembled := e.topic == assembledTopic && source.canAssemble(e.key)
		if !source.texts[e.key] && !isAssembled {
			t.Errorf("%s: the source no longer has %q", e.topic, e.key)
		}
	}
}

func TestEveryKeyIsUsable(t *testing.T) {
	topics := map[string]string{}
	for _, e := range readCatalogue(t) {
		if other, found := topics[e.key]; found {
			t.Errorf("%q is in both %s and %s", e.key, other, e.topic)
		}
		topics[e.key] = e.topic
		if !canBeMatched(e.key) {
			t.Errorf("%s: %q has too little literal text to be matched", e.topic, e.key)
		}
	}
}

// The console translates a line at a time, so a placeholder must stay on the line of its verb.
func TestWordingsUseOnlyTheirKeysVerbs(t *testing.T) {
	for _, e := range readCatalogue(t) {
		keyLines := strings.Split(e.key, "\n")
		for _, wording := range e.wordings {
			lines := strings.Split(wording, "\n")
			if len(lines) != len(keyLines) {
				t.Errorf("%s: %q needs as many lines as %q", e.topic, wording, e.key)
				continue
			}
			first := 0
			for i, line := range lines {
				end := first + len(verb.FindAllString(keyLines[i], -1))
				for _, found := range placeholder.FindAllStringSubmatch(line, -1) {
					if place, _ := strconv.Atoi(found[1]); place < first || place >= end {
						t.Errorf("%s: %q has no verb for %s in %q", e.topic, e.key, found[0], line)
					}
				}
				first = end
			}
		}
	}
}

func TestEveryKindOfPhraseIsDefined(t *testing.T) {
	var kinds map[string]map[string]string
	readJSON(t, "phrases.json", &kinds)
	var wordings []string
	for _, e := range readCatalogue(t) {
		wordings = append(wordings, e.wordings...)
	}
	for kind, phrases := range kinds {
		for key, wording := range phrases {
			wordings = append(wordings, wording)
			isFromGo := kind == "span" || kind == "weekdays" // package time writes these
			if !isFromGo && !readSource(t).canAssemble(key) {
				t.Errorf("%s: the source no longer has %q", kind, key)
			}
		}
	}
	for _, found := range placeholder.FindAllStringSubmatch(strings.Join(wordings, "\n"), -1) {
		if kind := found[2]; kind != "" && kinds[kind] == nil {
			t.Errorf("phrases.json has no kind %q", kind)
		}
	}
}

func TestNoWordingNeedsATerminal(t *testing.T) {
	for _, e := range readCatalogue(t) {
		shown := e.wordings
		if len(shown) == 1 {
			shown = []string{e.key, e.wordings[0]}
		}
		for _, wording := range shown {
			if terminal.MatchString(wording) {
				t.Errorf("%s: %q names a flag, a command, a tool or a variable: give a pair that names a button", e.topic, wording)
			}
		}
	}
}

func TestCommonErrorsHaveEntries(t *testing.T) {
	known := map[string]bool{}
	for _, e := range readCatalogue(t) {
		known[e.key] = true
	}
	for format, file := range readSource(t).coveredErrors {
		if !known[format] && canBeMatched(format) {
			t.Errorf("%s: %q has no entry in static/messages", file, format)
		}
	}
}

// canBeMatched weighs a format as script/messages.ts does: by its literal text, and by its numbers and quotations.
func canBeMatched(format string) bool {
	for line := range strings.Lines(format) {
		line = strings.TrimSuffix(strings.TrimSpace(line), ".")
		weight := len([]rune(verb.ReplaceAllString(line, "")))
		for _, found := range verb.FindAllString(line, -1) {
			if !openVerb.MatchString(found) {
				weight += 6
			}
		}
		if weight >= minWeight {
			return true
		}
	}
	return false
}

type entry struct {
	topic    string
	key      string
	wordings []string // the Chinese, or the English and the Chinese
}

func readCatalogue(t *testing.T) []entry {
	t.Helper()
	var topics []string
	readJSON(t, "messages/index.json", &topics)
	files, err := fs.ReadDir(Files(), "messages")
	if err != nil || len(files) != len(topics)+1 {
		t.Fatalf("index.json lists %d topics, and its folder has %d other files (%v)", len(topics), len(files)-1, err)
	}
	var entries []entry
	for _, topic := range topics {
		var values map[string]json.RawMessage
		readJSON(t, "messages/"+topic, &values)
		for key, value := range values {
			wordings := make([]string, 1)
			if json.Unmarshal(value, &wordings[0]) != nil {
				if err := json.Unmarshal(value, &wordings); err != nil || len(wordings) != 2 {
					t.Fatalf("%s: the value of %q is neither a text nor a pair", topic, key)
				}
			}
			entries = append(entries, entry{topic, key, wordings})
		}
	}
	return entries
}

func readJSON(t *testing.T, name string, into any) {
	t.Helper()
	data, err := fs.ReadFile(Files(), name)
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(data, into); err != nil {
		t.Fatalf("%s: %v", name, err)
	}
}

// goSource has the strings of the repository's Go files, tests aside.
type goSource struct {
	texts         map[string]bool   // each literal and each concatenation
	pieces        map[string]bool   // the text between their verbs, trimmed
	coveredErrors map[string]string // from a format to its file
}

var parseSource = sync.OnceValues(func() (*goSource, error) {
	source := &goSource{map[string]bool{}, map[string]bool{}, map[string]string{}}
	for _, folder := range []string{"agent", "internal", "model", "tool"} {
		err := filepath.WalkDir(filepath.Join(repository, folder), func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
				return err
			}
			return source.add(name)
		})
		if err != nil {
			return nil, err
		}
	}
	return source, nil
})

func readSource(t *testing.T) *goSource {
	t.Helper()
	source, err := parseSource()
	if err != nil {
		t.Fatal(err)
	}
	return source
}

func (s *goSource) add(name string) error {
	file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	name = strings.TrimPrefix(filepath.ToSlash(name), repository+"/")
	folder := path.Dir(name)
	isCovered := slices.ContainsFunc(coveredPackages, func(covered string) bool {
		return folder == covered || strings.HasSuffix(covered, "/") && strings.HasPrefix(folder+"/", covered)
	})
	for node := range ast.Preorder(file) {
		text := formatOf(node)
		s.texts[text] = true
		for _, piece := range verb.Split(text, -1) {
			for line := range strings.Lines(piece) {
				s.pieces[strings.TrimSpace(line)] = true
			}
		}
		if call, ok := node.(*ast.CallExpr); ok && isCovered && makesError(call) {
			s.coveredErrors[formatOf(call.Args[0])] = name
		}
	}
	return nil
}

// canAssemble reports whether all the literal text of a key can be put together from pieces of the source's strings.
func (s *goSource) canAssemble(key string) bool {
	for _, literal := range verb.Split(key, -1) {
		reached := make([]bool, len(literal)+1)
		reached[0] = true
		for end := 1; end <= len(literal); end++ {
			splitsWord := end < len(literal) && isLetter(literal[end-1]) && isLetter(literal[end])
			isPlural := splitsWord && literal[end] == 's' && (end+1 == len(literal) || !isLetter(literal[end+1]))
			if splitsWord && !isPlural {
				continue
			}
			for start := range end {
				reached[end] = reached[end] || reached[start] && s.pieces[strings.TrimSpace(literal[start:end])]
			}
		}
		if !reached[len(literal)] {
			return false
		}
	}
	return true
}

func isLetter(b byte) bool { return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' }

// formatOf joins a concatenation or a Sprint, with %s for each operand that is no literal: "run " + id is "run %s".
func formatOf(node ast.Node) string {
	switch node := node.(type) {
	case *ast.BasicLit:
		if text, err := strconv.Unquote(node.Value); err == nil {
			return text
		}
	case *ast.ParenExpr:
		return formatOf(node.X)
	case *ast.BinaryExpr:
		if node.Op == token.ADD {
			return formatOf(node.X) + formatOf(node.Y)
		}
	case *ast.CallExpr:
		if nameOf(node) == "fmt.Sprint" {
			var joined strings.Builder
			for _, operand := range node.Args {
				joined.WriteString(formatOf(operand))
			}
			return joined.String()
		}
	}
	return "%s"
}

func makesError(call *ast.CallExpr) bool {
	return slices.Contains([]string{"errors.New", "fmt.Errorf", "badInput"}, nameOf(call))
}

func nameOf(call *ast.CallExpr) string {
	switch function := call.Fun.(type) {
	case *ast.Ident:
		return function.Name
	case *ast.SelectorExpr:
		if owner, ok := function.X.(*ast.Ident); ok {
			return owner.Name + "." + function.Sel.Name
		}
	}
	return ""
}
