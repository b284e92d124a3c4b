package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"errand/internal/door/agentskill"
)

// skillChange is installing or uninstalling, with what to say for each state that the file was in.
type skillChange struct {
	use, short string
	do         func(path string, force bool) (agentskill.State, error)
	said       map[agentskill.State]string
}

func (a *app) skillCommand() *cobra.Command {
	install := a.skillChangeCommand(skillChange{
		use: "install [AGENT…]", do: agentskill.Install,
		short: "Install or update it; with no agent, for all of " + strings.Join(agentskill.Agents(), ", "),
		said: map[agentskill.State]string{
			agentskill.Absent:   "Wrote %s.",
			agentskill.Current:  "%s is up to date.",
			agentskill.Outdated: "Updated %s.",
			agentskill.Changed:  "Replaced %s, with the changes that it had.",
		},
	})
	uninstall := a.skillChangeCommand(skillChange{
		use: "uninstall [AGENT…]", do: agentskill.Uninstall, short: "Remove it",
		said: map[agentskill.State]string{
			agentskill.Absent:   "There is no %s.",
			agentskill.Current:  "Removed %s.",
			agentskill.Outdated: "Removed %s.",
			agentskill.Changed:  "Removed %s, with the changes that it had.",
		},
	})
	show := newCommand("show", "Print it, for an agent that keeps its skills elsewhere")
	show.Run = func(*cobra.Command, []string) { a.print("%s", strings.TrimSpace(agentskill.Text)) }
	return group("skill", "Give coding agents a skill that teaches them errand's shell commands", install, uninstall, show)
}

func (a *app) skillChangeCommand(change skillChange) *cobra.Command {
	var inProject, force bool
	cmd := newCommand(change.use, change.short)
	cmd.ValidArgs = agentskill.Agents()
	cmd.RunE = func(_ *cobra.Command, agents []string) error {
		place, err := skillPlace(inProject)
		if err != nil {
			return err
		}
		paths, err := place.Paths(agents)
		if err != nil {
			return usageError{err}
		}
		var failures error
		for _, path := range paths {
			was, err := change.do(path, force)
			if errors.Is(err, agentskill.ErrChanged) {
				err = fmt.Errorf("%w, so it is left as it is: add --force to give up what it has", err)
			}
			failures = errors.Join(failures, a.printUnless(err, change.said[was], path))
		}
		return failures
	}
	cmd.Flags().BoolVar(&inProject, "project", false, "in the current folder, and not in your home")
	cmd.Flags().BoolVar(&force, "force", false, "even if the file has been changed")
	return cmd
}

func skillPlace(inProject bool) (place agentskill.Place, err error) {
	if inProject {
		place.Root, err = os.Getwd()
		return place, err
	}
	place.Claude = os.Getenv("CLAUDE_CONFIG_DIR")
	place.Root, err = os.UserHomeDir()
	return place, err
}
