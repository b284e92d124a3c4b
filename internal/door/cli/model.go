package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/ollama/ollama/api"
	"github.com/spf13/cobra"

	"errand/internal/engine"
	"errand/internal/plan/pilot"
	"errand/internal/setup"
	"errand/internal/setup/ollamad"
	"errand/model"
	"errand/tool"
)

func (a *app) modelCommand() *cobra.Command {
	var f flags
	pull := newCommand("pull NAME|hf:OWNER/REPO[:QUANTIZATION]|FILE|FOLDER", "Get a model from Ollama's library, from Hugging Face or from the disk")
	pull.RunE = command(func(ctx context.Context, args []string) error {
		return a.withOllama(ctx, &f, func(server *ollamad.Server) error {
			name, err := a.puller(server).Pull(ctx, args[0])
			a.endLine()
			return a.printUnless(err, "%s is ready. Make it the default with: errand model use %[1]s", name)
		})
	})
	list := newCommand("list", "List the installed models; * marks the one in use")
	list.RunE = command(func(ctx context.Context, _ []string) error {
		return a.withOllama(ctx, &f, func(server *ollamad.Server) error { return a.listModels(ctx, server, f.options.Model.Name) })
	})
	use := newCommand("use NAME", "Make a model the default")
	use.RunE = command(func(ctx context.Context, args []string) error {
		return a.useModel(ctx, &f, args[0], use.Flags().Changed("model-url"))
	})
	for _, cmd := range []*cobra.Command{pull, list, use} {
		f.addServer(cmd.Flags())
	}
	return group("model", "Get, list and choose models", pull, list, use)
}

// withOllama runs use with the Ollama server, which it starts for the time if need be.
func (a *app) withOllama(ctx context.Context, f *flags, use func(*ollamad.Server) error) error {
	address := tool.CompleteURL(f.options.Model.URL)
	if kind, _ := pilot.SplitModel(f.options.Model.Name); kind != "ollama" {
		address = "" // that is the other server's
	}
	server, err := ollamad.Connect(ctx, a.home, address)
	if err != nil {
		return err
	}
	defer server.Close()
	if err := server.Client.Heartbeat(ctx); err != nil {
		return fmt.Errorf("%w: Ollama at %s: %w", model.ErrUnavailable, server.URL, err)
	}
	return use(server)
}

func (a *app) puller(server *ollamad.Server) setup.Puller {
	return setup.NewPuller(a.home, server, a.progress)
}

func (a *app) listModels(ctx context.Context, server *ollamad.Server, configured string) error {
	list, err := server.Client.List(ctx)
	if err != nil {
		return err
	}
	kind, current := pilot.SplitModel(configured)
	if current == "" {
		current, _ = engine.DefaultModel(ctx, server)
	}
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	if kind != "ollama" {
		fmt.Fprintf(table, "* %s\n", configured)
	} else if len(list.Models) == 0 {
		fmt.Fprintln(table, "No model is installed: run `errand setup`.")
	}
	for _, installed := range list.Models {
		mark, name := " ", strings.TrimSuffix(installed.Name, ":latest")
		if kind == "ollama" && name == strings.TrimSuffix(current, ":latest") {
			mark = "*"
		}
		fmt.Fprintf(table, "%s %s\t%s\t%s\t%.1f GB\n", mark, name, installed.Details.ParameterSize, installed.Details.QuantizationLevel, float64(installed.Size)/1e9)
	}
	return table.Flush()
}

func (a *app) useModel(ctx context.Context, f *flags, choice string, withURL bool) error {
	kind, name := pilot.SplitModel(choice)
	changes := [][2]string{{"model", kind + ":" + name}}
	if previous, _ := pilot.SplitModel(f.options.Model.Name); withURL {
		changes = append(changes, [2]string{"model-url", f.options.Model.URL})
	} else if previous != kind {
		f.options.Model.URL, changes = "", append(changes, [2]string{"model-url", ""})
	}
	f.options.Model.Name = choice
	var err error
	switch {
	case kind == "ollama":
		err = a.withOllama(ctx, f, func(server *ollamad.Server) error { return checkInstalled(ctx, server, name) })
	case kind == "browser" && name == "":
		err = usagef("a browser: model needs its name, as the extension's settings show it")
	case kind == "openai" && (name == "" || f.options.Model.URL == ""):
		err = usagef("an openai: model needs its name and --model-url")
	}
	if err == nil {
		err = saveSettings(a.home, changes...)
	}
	return a.printUnless(err, "errand now uses %s:%s.", kind, name)
}

func checkInstalled(ctx context.Context, server *ollamad.Server, name string) error {
	_, err := server.Client.Show(ctx, &api.ShowRequest{Model: name})
	if errors.As(err, new(api.StatusError)) {
		return fmt.Errorf("%w %q", model.ErrUnknownModel, name)
	}
	return err
}
