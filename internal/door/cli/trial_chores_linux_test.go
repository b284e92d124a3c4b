package cli_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"errand/internal/store"
)

// chore is a way to have the desk's enquiries sent.
type chore struct {
	name string
	// replies is how many it gets from the servers if nothing goes wrong, leaving redirects aside.
	replies int32
	// prepare returns its command. goOn is what a person does if that has not got to its end, or nil.
	prepare func(*trial) []string
	goOn    func(r *trial, command []string)
}

var (
	aTask         = chore{"task", 2*enquiries + 1 + 3*enquiries + 1, prepareATask, runAgain}
	aWorkflow     = chore{"workflow", 2 * enquiries, prepareAWorkflow, resumeTheWorkflow}
	aTable        = chore{"table", 2 * enquiries, func(r *trial) []string { return r.browsing("workflow", "run", "one", "--set-from", r.writeRows()) }, resumeTheWorkflow}
	aBatch        = chore{"batch", 2 * enquiries, func(r *trial) []string { return r.browsing("batch", "run", "one", r.writeRows()) }, resumeTheBatch}
	aTaskOnOllama = chore{"task on Ollama", 1, prepareOllama, nil}
)

// events is how many the chore has if nothing goes wrong.
func (c chore) events(r *trial) int32 {
	if r.desk.style == "redirect" && c.goOn != nil {
		return c.replies*eventsInAReply + enquiries
	}
	return c.replies * eventsInAReply
}

func (r *trial) browsing(args ...string) []string { return slices.Concat(args, r.flags) }

func prepareATask(r *trial) []string {
	r.env = append(r.env, "ERRAND_MODEL=openai:script", "ERRAND_MODEL_URL="+r.model.serve())
	return r.browsing("run", "Work through the desk", "--url", r.desk.URL, "--allow=send")
}

// prepareOllama sets a task for the tiny model, which answers at random and at length. So it may send nothing, and its time is short.
func prepareOllama(r *trial) []string {
	r.withPrivateOllama()
	r.delay += r.upTo(2 * time.Second) // into its reply
	return r.browsing("run", "Read the page", "--url", r.desk.URL, "--timeout=4s", "--read-only", "--model=ollama:tiny")
}

func runAgain(r *trial, command []string) { r.do(command...) }

func (r *trial) stepsFor(n, save string) string {
	return fmt.Sprintf(`
  - {tool: browser_navigate, args: {url: '%s/enquiry/%s'}}
  - {extract: {code: Code}, save: %s}
  - {tool: browser_type, target: {name: Note}, args: {text: 'note %[2]s'}}
  - {tool: browser_click, target: {name: 'Send enquiry %[2]s'}, effect: send, expect: {text: Received}}`, r.desk.URL, n, save)
}

func (r *trial) writeWorkflow(name, rest string) {
	r.write("workflows/"+name+".yaml", fmt.Sprintf("format: 1\nname: %s\nsites: ['%s']\neffects: [send]\n%s\n", name, r.desk.URL, rest))
	r.flags = append(r.flags, "--allow=send")
}

func prepareAWorkflow(r *trial) []string {
	var steps, codes string
	for _, n := range numbers() {
		steps, codes = steps+r.stepsFor(n, "page"+n), codes+"{{page"+n+".code}} "
	}
	r.writeWorkflow("all", "outputs: {code: '"+codes+"'}\nsteps:"+steps)
	return r.browsing("workflow", "run", "all")
}

// writeRows writes the workflow for one enquiry, and returns a table of all.
func (r *trial) writeRows() string {
	r.writeWorkflow("one", "params: {n: {type: string}}\noutputs: {code: '{{page1.code}}'}\nsteps:"+r.stepsFor("{{n}}", "page1"))
	return r.write("rows.csv", "n\n"+strings.Join(numbers(), "\n")+"\n")
}

var inDoubt = regexp.MustCompile(`(?s)Send enquiry (\d).*may or may not have happened`)

// verdict looks on the site for the enquiry that an error is in doubt of. It is nil if there is none.
func (r *trial) verdict(failure string) []string {
	found := inDoubt.FindStringSubmatch(failure)
	if found == nil {
		return nil
	}
	if len(r.desk.got(found[1])) > 0 {
		return []string{"--happened"}
	}
	return []string{"--did-not-happen"}
}

// resumeTheWorkflow begins anew if errand says that there is nothing to resume, whatever the site has.
func resumeTheWorkflow(r *trial, command []string) {
	var listed struct{ Runs []store.Summary }
	r.must(json.Unmarshal(r.do("runs", "list", "--json").stdout.Bytes(), &listed))
	if len(listed.Runs) == 0 {
		r.do(command...)
		return
	}
	if listed.Runs[0].Status == "done" {
		return
	}
	resume := r.browsing("workflow", "resume", fmt.Sprint(listed.Runs[0].ID))
	if failure := r.do(resume...).report().Error; strings.Contains(failure, "cannot be resumed") {
		r.do(command...)
	} else if verdict := r.verdict(failure); verdict != nil {
		r.do(slices.Concat(resume, verdict)...)
	}
}

func resumeTheBatch(r *trial, command []string) {
	resume := r.browsing("batch", "resume", "1")
	if resumed := r.do(resume...); strings.Contains(resumed.report().Error, "no such batch") {
		r.do(command...)
	} else if !resumed.ProcessState.Success() {
		for _, row := range r.merged("1") {
			if verdict := r.verdict(row["error"]); verdict != nil {
				r.do(append([]string{"runs", "retry", row["run"]}, verdict...)...)
			}
		}
		r.do(resume...)
	}
}
