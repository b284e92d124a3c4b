//go:build !js

package browser

import "runtime"

const onMac = runtime.GOOS == "darwin"
