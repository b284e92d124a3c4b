package cli

import (
	_ "embed"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"errand/internal/door/mcp"
)

var flagValues = map[string][]string{
	"allow":        {"send", "delete", "script", "network", "file", "leave", "all"},
	"calls":        {"auto", "constrained", "native"},
	"caps":         mcp.Families,
	"missed":       {"run", "skip"},
	"model-source": {"ollama", "hf"},
	"notify":       {"changes", "failures", "always", "never"},
	"repair":       {"none", "match", "model", "agent"},
}

// addCompletion adds the command that writes the shells' scripts, and completes the values of flags.
func (a *app) addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"})
	root.RemoveCommand(completion)
	completion = group("completion", "Print the script that completes errand's commands in a shell", completion.Commands()...)
	completion.PersistentPreRun = a.withoutSettings
	root.AddCommand(completion)
	for cmd := range allCommands(root) {
		for name, values := range flagValues {
			if cmd.Flags().Lookup(name) != nil {
				_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)) // the flag is there
			}
		}
	}
}

func completeSettings(cmd *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	if len(args) == 0 {
		return slices.Sorted(maps.Keys(settingsOf(cmd.Root()))), cobra.ShellCompDirectiveNoFileComp
	}
	return flagValues[args[0]], cobra.ShellCompDirectiveDefault
}

// completeWorkflows reads only the folder, since a key press must not wait for a database.
func (a *app) completeWorkflows(_ *cobra.Command, args []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	files, _ := os.ReadDir(filepath.Join(a.home, "workflows"))
	for _, file := range files {
		if name, ok := strings.CutSuffix(file.Name(), ".yaml"); ok && len(args) == 0 {
			names = append(names, name)
		}
	}
	return names, cobra.ShellCompDirectiveDefault
}

// examples has command lines. Those before the empty line are for errand's own help.
//
//go:embed examples.txt
var examples string

// addExamples gives each command the lines that call it, and the first line of each command below it.
func addExamples(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	first, rest, _ := strings.Cut(examples, "\n\n")
	for line := range strings.SplitSeq(strings.TrimSpace(rest), "\n") {
		cmd := root
		for _, word := range strings.Fields(line)[1:] {
			i := slices.IndexFunc(cmd.Commands(), func(sub *cobra.Command) bool { return sub.Name() == word })
			if i < 0 {
				break
			}
			if cmd.Commands()[i].Example == "" {
				addExample(cmd, line)
			}
			cmd = cmd.Commands()[i]
		}
		addExample(cmd, line)
	}
	root.Example = "  " + strings.ReplaceAll(first, "\n", "\n  ")
}

func addExample(cmd *cobra.Command, line string) {
	cmd.Example = strings.TrimPrefix(cmd.Example+"\n  "+line, "\n")
}
