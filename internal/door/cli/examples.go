package cli

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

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
