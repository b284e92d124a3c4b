//go:build modelruntime

package extension

import "embed"

//go:embed runtime
var bundled embed.FS

func init() { runtime = bundled }
