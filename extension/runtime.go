//go:build modelruntime

package extension

import _ "embed"

//go:embed runtime.zip
var bundled string

func init() { runtime = bundled }
