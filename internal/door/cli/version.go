package cli

import (
	"cmp"
	"runtime"

	"github.com/spf13/cobra"

	"errand/internal/store"
	"errand/internal/system/release"
	"errand/internal/workflow"
)

func (a *app) versionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "version", Short: "Say which errand this is, and the newest formats that it reads", Args: cobra.NoArgs,
		PersistentPreRun: a.withoutSettings,
		RunE: func(*cobra.Command, []string) error {
			platform := runtime.GOOS + "/" + runtime.GOARCH
			if a.asJSON {
				return a.printJSON(map[string]any{
					"version": release.Version, "commit": release.Commit(), "go": runtime.Version(), "platform": platform,
					"database_format": store.Format(), "workflow_format": workflow.Format,
				})
			}
			a.print("errand %s\nCommit %s, built with %s for %s\nDatabase format %d, workflow format %d",
				release.Version, cmp.Or(release.Commit(), "unknown"), runtime.Version(), platform, store.Format(), workflow.Format)
			return nil
		},
	}
	a.addJSON(cmd)
	return cmd
}
