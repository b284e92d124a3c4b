package cli

import (
	"cmp"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func (a *app) configCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use: "config", Short: "Show and change the settings, and set up MCP clients", Args: cobra.NoArgs,
		Long: "Show the settings that are made, each with its source. A setting is named as its flag is;\n" +
			"the flag comes first, then the variable ERRAND_NAME, then the file.",
		// These commands must work with a faulty file, to mend it.
		PersistentPreRun: a.withoutSettings,
		RunE:             func(cmd *cobra.Command, _ []string) error { return a.listSettings(cmd, all) },
	}
	cmd.Flags().BoolVar(&all, "all", false, "list every setting, with its default and its meaning")
	get := newCommand("get NAME", "Print the value that a setting has")
	get.RunE = a.getSetting
	set := newCommand("set NAME VALUE", "Check a value, and write it to the file")
	set.RunE = a.setSetting
	unset := newCommand("unset NAME", "Take a setting out of the file")
	unset.RunE = a.unsetSetting
	for _, sub := range []*cobra.Command{get, set, unset} {
		sub.ValidArgsFunction = completeSettings
	}
	path := newCommand("path", "Print where the file is")
	path.Run = func(*cobra.Command, []string) { a.print("%s", settingsPath(a.home)) }
	cmd.AddCommand(get, set, unset, path, a.clientsCommand())
	return cmd
}

func (a *app) unsetSetting(cmd *cobra.Command, args []string) error {
	document, err := readSettings(a.home)
	if err != nil {
		return err
	}
	if hasSetting(document, args[0]) {
		return saveSettings(a.home, [2]string{args[0], ""})
	}
	_, err = settingNamed(cmd, args[0])
	return err
}

func settingNamed(cmd *cobra.Command, name string) (*pflag.Flag, error) {
	if flag := settingsOf(cmd.Root())[name]; flag != nil {
		return flag, nil
	}
	return nil, usagef("there is no setting %q: `errand config --all` lists them", name)
}

func defaultOf(flag *pflag.Flag) string { return strings.Trim(flag.DefValue, "[]") }

func (a *app) listSettings(cmd *cobra.Command, all bool) error {
	file, err := settingsInFile(cmd, a.home)
	if err != nil {
		return err
	}
	known, rows := settingsOf(cmd.Root()), [][]string{{"SETTING", "VALUE", "FROM"}}
	if all {
		rows[0] = append(rows[0], "MEANING")
	}
	for _, name := range slices.Sorted(maps.Keys(known)) {
		value, source := file.lookUp(name)
		_, meaning := pflag.UnquoteUsage(known[name])
		if all {
			rows = append(rows, []string{name, cmp.Or(redacted(name, value), defaultOf(known[name])), cmp.Or(source, "default"), meaning})
		} else if value != "" {
			rows = append(rows, []string{name, redacted(name, value), source})
		}
	}
	if a.say("errand's home is " + a.home); len(rows) == 1 {
		a.say("Every setting has its default: `errand config --all` lists them.")
	} else {
		a.printTable(rows)
	}
	return nil
}

var passwordInAddress = regexp.MustCompile(`(://[^:/@]*:).*(@)|(password\s*=\s*)('[^']*'|[^\s&]*)`)

// redacted hides the secret parts of a value, since people paste the list into reports.
func redacted(name, value string) string {
	if value != "" && (name == "token" || strings.HasSuffix(name, "model-key")) {
		return "***"
	}
	return passwordInAddress.ReplaceAllString(value, "$1$3***$2")
}

func (a *app) getSetting(cmd *cobra.Command, args []string) error {
	flag, err := settingNamed(cmd, args[0])
	if err != nil {
		return err
	}
	file, err := settingsInFile(cmd, a.home)
	value, _ := file.lookUp(args[0])
	return a.printUnless(err, "%s", cmp.Or(value, defaultOf(flag)))
}

func (a *app) setSetting(cmd *cobra.Command, args []string) error {
	name, value := args[0], args[1]
	flag, err := settingNamed(cmd, name)
	if err != nil {
		return err
	}
	if value == "" {
		return usagef("the value is empty: `errand config unset %s` takes the setting out", name)
	}
	if err := setFlag(flag, value); err != nil {
		return usageError{err}
	}
	// Some values are wrong only in combination, so check it as a run would.
	var f flags
	trial := &cobra.Command{}
	cmd.AddCommand(trial)
	f.addBrowser(trial.Flags())
	if f.addModel(trial.Flags()); trial.Flag(name) != nil {
		trial.Flag(name).Changed = setFlag(trial.Flag(name), value) == nil
	}
	if err := applySettings(trial, a.home); err != nil {
		return usageError{err}
	}
	if _, err := f.resolve(a.home); err != nil {
		return err
	}
	if os.Getenv(variableOf(name)) != "" {
		a.say(variableOf(name) + " is set, and comes before the file.")
	}
	return saveSettings(a.home, [2]string{name, value})
}
