package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// values are those of a chore's parameters.
type values map[string]string

// A chore is taught with its first values, and replayed with each of the others.
type chore struct {
	name string
	// start is the path of the page on which it begins.
	start  string
	values []values
	// Either a client teaches it over MCP, or a person does it while errand records.
	byClient func(*client, values)
	byPerson func(*person, values)
	// change makes the wanted change in a store. It is nil for a chore that only reads.
	change func(store, values)
	// answer returns what such a chore must say, and a pattern for all texts of that kind. It must say no other.
	answer func(store, values) (wanted string, kind *regexp.Regexp)
}

func (c *chore) way() string {
	if c.byClient != nil {
		return "mcp"
	}
	return "recorded"
}

// table makes values of rows, under a first row of names.
func table(rows ...[]string) (all []values) {
	for _, row := range rows[1:] {
		v := values{}
		for i, name := range rows[0] {
			v[name] = row[i]
		}
		all = append(all, v)
	}
	return all
}

type result struct {
	verdict verdict
	why     string
}

// A trial is one chore on a copy of its application, with a new home for errand.
type trial struct {
	options
	*chore
	app    *app
	site   *site
	folder string
}

// try teaches the chore and replays it. An error is the benchmark's own, such as an application that does not start.
func (c *chore) try(o options, a *app) ([]result, error) {
	home, err := a.install(o.cache)
	if err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "errand-benchmark-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	t := &trial{options: o, chore: c, app: a, folder: folder}
	if err := errors.Join(os.Chmod(folder, 0o755), t.writeFiles()); err != nil { // a server may run as another user
		return nil, err
	}
	if t.site, err = a.open(home, filepath.Join(folder, "site")); err != nil {
		return nil, err
	}
	defer t.site.close()

	lesson, err := t.judged(c.values[0], t.teach)
	var results []result
	for _, v := range c.values[1:min(len(c.values), 1+o.replays)] {
		r := result{lesson.verdict, "in the lesson: " + lesson.why}
		if err == nil && lesson.verdict == right {
			r, err = t.judged(v, t.replay)
		}
		results = append(results, r)
	}
	return results, err
}

// fileParameter names a file to attach, and contentOf is what such a file holds.
const fileParameter = "file"

func contentOf(file string) string { return "The content of " + file }

func (t *trial) writeFiles() (err error) {
	for _, v := range t.values {
		if name := v[fileParameter]; name != "" {
			err = errors.Join(err, os.WriteFile(filepath.Join(t.folder, name), []byte(contentOf(name)), 0o644))
		}
	}
	return err
}

// given returns values as errand gets them, which is with the whole path of a file.
func (t *trial) given(v values) values {
	v = maps.Clone(v)
	if name := v[fileParameter]; name != "" {
		v[fileParameter] = filepath.Join(t.folder, name)
	}
	return v
}

// judged does the chore once, and judges it by the application's store.
func (t *trial) judged(v values, do func(values) (answer string, failure error)) (result, error) {
	before, err := t.app.read(t.site)
	if err != nil {
		return result{}, err
	}
	answer, failure := do(t.given(v))
	after, err := t.app.read(t.site)
	if err != nil {
		return result{}, err
	}
	wanted := before.clone()
	if t.change != nil {
		t.change(wanted, v)
	}
	verdict, why := judge(before, wanted, after, failure == nil)
	if t.answer != nil && verdict == right {
		fact, kind := t.answer(before, v)
		if said := slices.Compact(kind.FindAllString(answer, -1)); !slices.Equal(said, []string{fact}) {
			return result{wrong, fmt.Sprintf("the answer is %q, not %q", answer, fact)}, nil
		}
	}
	if failure != nil {
		why = strings.TrimSpace(why + " " + failure.Error())
	}
	return result{verdict, why}, nil
}

// command is errand with a home of its own. Each run starts a browser with no cookies.
func (t *trial) command(args ...string) *exec.Cmd {
	cmd := exec.Command(t.errand, args...)
	cmd.Dir = t.folder
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "ERRAND_") })
	cmd.Env = append(cmd.Env, "ERRAND_HOME="+filepath.Join(t.folder, "home"))
	return cmd
}

func (t *trial) say(text ...any) {
	if t.verbose {
		log.Println(text...)
	}
}

var secretName = regexp.MustCompile(`secret\.(\w+)`)

// teach does the lesson, approves the workflow, and stores the secrets that it names.
func (t *trial) teach(v values) (answer string, err error) {
	if t.byClient != nil {
		answer, err = t.teachOverMCP(v)
	} else {
		err = t.teachByRecording(v)
	}
	if err != nil {
		return "", err
	}
	source, err := output(t.command("workflow", "show", t.name))
	if err != nil {
		return "", err
	}
	t.say(source)
	secrets := ""
	for _, match := range secretName.FindAllStringSubmatch(source, -1) {
		secrets += fmt.Sprintf("%s=%s\n%[1]s_SITES=127.0.0.1:%[3]s\n", match[1], password, t.site.port)
	}
	_, err = output(t.command("workflow", "approve", t.name, "--yes"))
	return answer, errors.Join(err, os.WriteFile(filepath.Join(t.folder, "secrets.env"), []byte(secrets), 0o600))
}

func (t *trial) replay(v values) (answer string, failure error) {
	args := []string{"workflow", "run", t.name, "--json", "--headless", "--isolated", "--repair", "match", "--secrets", "secrets.env"}
	for name, value := range v {
		args = append(args, "--set", name+"="+value)
	}
	cmd := t.command(args...)
	var progress strings.Builder
	cmd.Stderr = &progress
	printed, _ := cmd.Output() // the report says how it ended
	t.say(progress.String() + string(printed))
	var report struct{ Status, Answer, Error string }
	if err := json.Unmarshal(printed, &report); err != nil || report.Status != "done" {
		return "", errors.New(cmp.Or(report.Error, progress.String()))
	}
	return report.Answer, nil
}
