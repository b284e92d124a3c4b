package cli

import (
	"io"
	"strings"

	"github.com/spf13/cobra"
)

var AllCommands = allCommands

func NewRoot() *cobra.Command {
	stdin := strings.NewReader("")
	return (&app{stdout: io.Discard, terminal: newTerminal(stdin, io.Discard)}).rootCommand(stdin)
}
