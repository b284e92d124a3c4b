package browser

import (
	"strings"
	"syscall/js"
)

// onMac is asked of the browser, since WebAssembly is the same on every system.
var onMac = strings.HasPrefix(js.Global().Get("navigator").Get("platform").String(), "Mac")
