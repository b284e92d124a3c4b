// Command errand does chores in a web browser, with a model on this machine.
package main

import (
	"os"

	"errand/internal/door/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }
