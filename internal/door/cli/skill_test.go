package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"errand/internal/door/agentskill"
	"errand/internal/rig"
)

var questionMark = regexp.MustCompile(`errand approvals allow (\d+)`)

// The test is the agent, which gives each of the skill's commands in turn, and the person, who answers what is passed on.
func TestTheSkillsCommandsWork(t *testing.T) {
	t.Parallel()
	p := newPerson(t)
	shop := p.withExampleSites()
	p.withReadersFiles()
	defer p.leavesNothingBehind()
	defer p.run(0, "service", "stop")
	var printed, question, run string
	for _, line := range commandsIn(agentskill.Text) {
		if question != "" && !strings.Contains(line, "approvals list") {
			p.run(0, "approvals", "allow", question)
			question = ""
		}
		shell := exec.CommandContext(t.Context(), "sh", "-c", strings.Replace(line, " 12 ", " "+run+" ", 1))
		var stdout, stderr strings.Builder
		shell.Env, shell.Dir, shell.Stdout, shell.Stderr = p.env, p.home, &stdout, &stderr
		_ = shell.Run()
		output, code := stderr.String()+stdout.String(), 0
		printed += output
		if found := questionMark.FindStringSubmatch(output); found != nil && strings.Contains(line, "# exit 3") {
			question, code = found[1], 3
		}
		if shell.ProcessState.ExitCode() != code {
			t.Fatalf("%s: %s\n%s", line, shell.ProcessState, output)
		}
		if strings.Contains(line, "--detach") {
			run = strings.TrimSpace(stdout.String())
		}
	}
	rig.Contains(t, printed, "Collected 3 rows from 2 pages", ".png", "New item: desk lamp", "Saved add-item",
		"New item: rice", `"status":"done","verified":true`)
	hasBought(t, shop, "desk lamp", "rice")
}

func TestTheSkillNamesOnlyCommandsAndVerbsThatExist(t *testing.T) {
	for _, call := range inlineCall.FindAllStringSubmatch(agentskill.Text, -1) {
		parse(t, "SKILL.md", call[1], false)
	}
	_, verbs, _ := strings.Cut(agentskill.Text, "Other verbs are")
	verbs, _, _ = strings.Cut(verbs, ".")
	p := newPerson(t)
	for _, verb := range regexp.MustCompile("`([a-z-]+)`").FindAllStringSubmatch(verbs, -1) {
		tooMany := append([]string{"browser", verb[1]}, strings.Fields(strings.Repeat("x ", 20))...)
		rig.Contains(t, p.run(2, tooMany...), verb[1]+" takes: ")
	}
}

func TestTheSkillIsInstalledAndAChangedOneIsKept(t *testing.T) {
	p, home := newPerson(t), t.TempDir()
	p.env = append(p.env, "HOME="+home, "ERRAND_FORCE=true")
	shared, claude := ".agents/skills/errand-browser/SKILL.md", ".claude/skills/errand-browser/SKILL.md"
	rig.Contains(t, p.run(0, "skill", "install"), "Wrote "+filepath.Join(home, shared), "Wrote "+filepath.Join(home, claude))
	rig.Contains(t, p.run(0, "skill", "install", "codex", "gemini"), "up to date", "!.claude")
	rig.Contains(t, p.run(2, "skill", "install", "other"), "choose from")

	own := p.write(claude, "My own.")
	rig.Contains(t, p.run(1, "skill", "install", "--project"), "Wrote "+filepath.Join(p.home, shared), own+" has been changed", "--force")
	rig.Contains(t, p.run(1, "skill", "uninstall", "--project"), "Removed "+filepath.Join(p.home, shared))
	if kept, _ := os.ReadFile(own); string(kept) != "My own." {
		t.Errorf("the person's file now has %q", kept)
	}
	rig.Contains(t, p.run(0, "skill", "install", "claude-code", "--project", "--force"), "Replaced "+own)
}
